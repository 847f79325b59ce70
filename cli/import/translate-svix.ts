// Says in Hookline's terms what Svix holds, and notes whatever cannot come over as it is.
import { DEFAULT_QUOTA } from '../../core/domain/endpoint/quota';
import { MASK } from '../../core/domain/endpoint/url-masks';
import { exampleIn } from '../../core/domain/event/schema/versions';
import { BUILT_IN_POLICIES } from '../../core/domain/policy/policy';
import { svixPolicyName } from '../../core/domain/policy/svix-policy';
import type { Note } from '../config/carry-out';
import type { CurrentState } from '../config/current-state';
import type { DesiredEndpoint, DesiredEventType, DesiredState, DesiredTenant } from '../config/desired-state';
import type { SvixApplication, SvixEndpoint, SvixEventType, SvixState } from './read-svix';

interface Context {
  current: CurrentState;
  /** The policy of what is new. What exists keeps the one that it has. */
  policy: string;
  warn(message: string): void;
}

function shortened(text: string, most: number, field: string, { warn }: Context): string {
  if (text.length <= most) return text;
  warn(`Its ${field} is cut to ${most} characters.`);
  return text.slice(0, most).replace(/\p{Cs}$/u, '');
}

function eventTypeOf(type: SvixEventType, context: Context): DesiredEventType {
  const { name, archived = false, deprecated = false } = type;
  const schemas = type.schemas ?? null;
  const isEnforced = context.current.eventTypes.get(name)?.schema != null;
  return {
    name,
    description: shortened(type.description, 10_000, 'description', context),
    archived,
    deprecated,
    feature_flag: type.featureFlag ?? type.featureFlags?.[0] ?? null,
    schemas,
    example: isEnforced ? undefined : (exampleIn(schemas ?? {}) ?? null),
  };
}

function tenantOf(app: SvixApplication, context: Context): DesiredTenant {
  const found = context.current.tenants.get(app.id);
  const rate = app.throttleRate ?? app.rateLimit;
  if (rate)
    context.warn(`Its limit of ${rate} messages a second is set on each of its endpoints that has none of its own.`);
  return {
    id: app.id,
    name: shortened(app.name, 255, 'name', context),
    uid: app.uid ?? null,
    metadata: app.metadata ?? {},
    endpoint_quota: Math.max(found?.endpoint_quota ?? DEFAULT_QUOTA, app.endpoints.length),
    default_policy: found ? undefined : context.policy,
  };
}

/** A header whose value Svix hides is kept if Hookline has one already. */
function headersOf({ id, headers, sensitive }: SvixEndpoint, { current, warn }: Context): Record<string, string> {
  const stored = Object.keys(current.endpoints.get(id)?.headers ?? {});
  const kept = sensitive.flatMap((name) => {
    const same = stored.find((other) => other.toLowerCase() === name.toLowerCase());
    if (!same)
      warn(
        `Svix does not reveal the value of its header ${name}, so Hookline does not send it. Set it on the endpoint.`,
      );
    return same ? [[same, MASK]] : [];
  });
  return { ...headers, ...Object.fromEntries(kept) };
}

const USES_CLOCK_OR_RANDOMNESS = /\bDate\.now\b|\bDate\(\s*\)|\bMath\.random\b/;

function transformOf({ transformation }: SvixEndpoint, { warn }: Context): Partial<DesiredEndpoint> {
  if (!transformation) return {};
  const { code, enabled = false, variables = null } = transformation;
  if (code && enabled && USES_CLOCK_OR_RANDOMNESS.test(code))
    warn('Its transformation seems to use the clock or randomness, which would fail here. Preview it, and mend it.');
  return { transform: code || null, transform_enabled: code ? enabled : null, transform_variables: variables };
}

function endpointOf(app: SvixApplication, endpoint: SvixEndpoint, context: Context): DesiredEndpoint {
  const found = context.current.endpoints.get(endpoint.id);
  const rate = endpoint.throttleRate ?? endpoint.rateLimit ?? app.throttleRate ?? app.rateLimit;
  return {
    id: endpoint.id,
    tenant_id: app.id,
    uid: endpoint.uid ?? null,
    url: endpoint.url,
    description: shortened(endpoint.description ?? '', 1000, 'description', context),
    metadata: endpoint.metadata ?? {},
    event_types: endpoint.eventTypes ?? endpoint.filterTypes ?? null,
    tags: endpoint.channels ?? null,
    rate_limit: rate ? { count: rate, per: '1s' } : null,
    headers: headersOf(endpoint, context),
    ...transformOf(endpoint, context),
    secret: isPublicKey(endpoint) ? undefined : endpoint.key,
    status: !endpoint.disabled ? 'active' : found?.status === 'disabled' ? undefined : 'paused',
    policy: found ? undefined : context.policy,
  };
}

const isPublicKey = ({ key }: SvixEndpoint) => key.startsWith('whpk_');

const NO_PRIVATE_KEY =
  'It signs with ed25519, and Svix reveals only the public key. Create it in Hookline with this id and its private key, or a new one.';
const GONE = 'Svix does not have it. It stays in Hookline until you delete it.';

/** What only Hookline has, of the applications and of their endpoints. It may have been deleted from Svix. */
function onlyInHookline({ applications }: SvixState, current: CurrentState): Note[] {
  const apps = new Set(applications.map(({ id }) => id));
  const endpoints = new Set(applications.flatMap((app) => app.endpoints.map(({ id }) => id)));
  const tenants = [...current.tenants.keys()].filter((id) => id.startsWith('app_') && !apps.has(id));
  const strays = [...current.endpoints.values()].filter(
    ({ id, tenant_id }) => apps.has(tenant_id) && !endpoints.has(id),
  );
  return [
    ...tenants.map((id): Note => ({ kind: 'tenant', id, message: GONE })),
    ...strays.map(({ id }): Note => ({ kind: 'endpoint', id, message: GONE })),
  ];
}

export function translateSvix(svix: SvixState, current: CurrentState) {
  const policy = svixPolicyName(current.policies.get('svix')!.built_in);
  const warnings = onlyInHookline(svix, current);
  const failures: Note[] = [];
  const about = (kind: Note['kind'], id: string): Context => ({
    current,
    policy,
    warn: (message) => warnings.push({ kind, id, message }),
  });

  const desired: DesiredState = {
    policies: current.policies.has(policy) ? [] : [{ name: policy, definition: BUILT_IN_POLICIES.get('svix')! }],
    eventTypes: svix.eventTypes.map((type) => eventTypeOf(type, about('event type', type.name))),
    tenants: svix.applications.map((app) => tenantOf(app, about('tenant', app.id))),
    endpoints: [],
  };
  for (const app of svix.applications) {
    for (const endpoint of app.endpoints) {
      const { id } = endpoint;
      if (isPublicKey(endpoint) && !current.endpoints.has(id))
        failures.push({ kind: 'endpoint', id, message: NO_PRIVATE_KEY });
      else desired.endpoints.push(endpointOf(app, endpoint, about('endpoint', id)));
    }
  }
  return { desired, warnings, failures };
}
