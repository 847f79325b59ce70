// Compares what Hookline should hold with what it does hold. Planning changes nothing.
import { isDeepStrictEqual } from 'node:util';
import type { Endpoint, Hookline } from '../../client';
import { MASK, maskPassword } from '../../core/domain/endpoint/url-masks';
import { CommandError } from '../terminal/command-error';
import type { CurrentState } from './current-state';
import type { DesiredEndpoint, DesiredEventType, DesiredPolicy, DesiredState, DesiredTenant } from './desired-state';
import { inParallel } from './in-parallel';

/** In the order in which they must be made. */
export const KINDS = ['policy', 'event type', 'tenant', 'endpoint'] as const;

export interface Change {
  kind: (typeof KINDS)[number];
  id: string;
  action: 'create' | 'update' | 'unchanged';
  /** For an update, the fields that differ. */
  fields: string[];
  /** An unchanged thing has this too if it holds a credential that cannot be read back, and so cannot be compared. */
  run?: () => Promise<unknown>;
}

type Difference = Omit<Change, 'kind' | 'id'>;

const creation = (run: Change['run']): Difference => ({ action: 'create', fields: [], run });

const update = (fields: string[], run: Change['run']): Difference =>
  fields.length > 0 ? { action: 'update', fields, run } : { action: 'unchanged', fields };

function differing<Fields extends object>(desired: Fields, current: object): (keyof Fields & string)[] {
  const has = current as Record<string, unknown>;
  const differs = ([name, value]: [string, unknown]) =>
    value !== undefined && !isDeepStrictEqual(value, has[name] ?? null);
  return Object.entries(desired)
    .filter(differs)
    .map(([name]) => name as keyof Fields & string);
}

const pick = <Fields extends object>(all: Fields, names: (keyof Fields)[]) =>
  Object.fromEntries(names.map((name) => [name, all[name]])) as Partial<Fields>;

function planPolicy(hookline: Hookline, { name, definition }: DesiredPolicy, { policies }: CurrentState): Difference {
  const put = () => hookline.policies.put(name, definition);
  const current = policies.get(name);
  if (!current) return creation(put);
  return update(isDeepStrictEqual(definition, current.definition) ? [] : ['definition'], put);
}

function planEventType(hookline: Hookline, desired: DesiredEventType, { eventTypes }: CurrentState): Difference {
  const current = eventTypes.get(desired.name);
  const given = Object.fromEntries(Object.entries(desired).filter(([, value]) => value !== undefined));
  const put = () => hookline.eventTypes.put(desired.name, { description: '', ...current, ...given });
  return current ? update(differing(desired, { archived: false, deprecated: false, ...current }), put) : creation(put);
}

function planTenant(hookline: Hookline, { id, ...desired }: DesiredTenant, { tenants }: CurrentState): Difference {
  const current = tenants.get(id);
  if (!current) return creation(() => hookline.tenants.create({ id, ...desired }));
  const fields = differing(desired, current);
  return update(fields, () => hookline.tenants.update(id, pick(desired, fields)));
}

/** `known` has the values that can be read back, and the mask for the others. */
function compareHeaders(desired: Record<string, string>, known: Record<string, string>) {
  const isSame = (name: string) => [desired[name], known[name]].includes(MASK) || desired[name] === known[name];
  const names = Object.keys(desired);
  return {
    differ: !isDeepStrictEqual(names.toSorted(), Object.keys(known).toSorted()) || !names.every(isSame),
    isUnsure: names.some((name) => known[name] === MASK && desired[name] !== MASK),
  };
}

async function planEndpointUpdate(
  hookline: Hookline,
  desired: DesiredEndpoint,
  current: Endpoint,
): Promise<Difference> {
  const { id, tenant_id, secret, headers, url, status, ...settings } = desired;
  if (tenant_id !== current.tenant_id) {
    const refusal = new CommandError(`It belongs to the tenant ${current.tenant_id}, and cannot move to ${tenant_id}.`);
    return update(['tenant_id'], () => Promise.reject(refusal));
  }
  const stored = secret ? await hookline.endpoints.secret(id) : null;
  const compared =
    headers === undefined ? null : compareHeaders(headers ?? {}, { ...current.headers, ...stored?.headers });
  const wanted = { ...settings, status: status ?? undefined };
  const changed = differing(wanted, current);
  const shownUrl = maskPassword(URL.canParse(url) ? new URL(url).href : url);
  const isRotated = stored !== null && stored.secret !== secret;
  const others = { url: shownUrl !== current.url, headers: compared?.differ, secret: isRotated };
  const fields = [...changed, ...Object.keys(others).filter((name) => others[name as keyof typeof others])];

  async function run(): Promise<void> {
    await hookline.endpoints.update(id, { ...pick(wanted, changed), url, headers });
    if (isRotated) await hookline.endpoints.rotateSecret(id, { secret });
  }
  const isUnsure = compared?.isUnsure || maskPassword(url) !== url;
  return { ...update(fields, run), ...(isUnsure && { run }) };
}

/** Reads the secret of each endpoint that exists and is given one, which the audit log records. */
export async function planChanges(hookline: Hookline, desired: DesiredState, current: CurrentState): Promise<Change[]> {
  const endpoints = await inParallel(desired.endpoints, async (endpoint): Promise<Change> => {
    const found = current.endpoints.get(endpoint.id);
    const difference = found
      ? await planEndpointUpdate(hookline, endpoint, found)
      : creation(() => hookline.endpoints.create(endpoint));
    return { kind: 'endpoint', id: endpoint.id, ...difference };
  });
  return [
    ...desired.policies.map((it): Change => ({ kind: 'policy', id: it.name, ...planPolicy(hookline, it, current) })),
    ...desired.eventTypes.map((it): Change => ({
      kind: 'event type',
      id: it.name,
      ...planEventType(hookline, it, current),
    })),
    ...desired.tenants.map((it): Change => ({ kind: 'tenant', id: it.id, ...planTenant(hookline, it, current) })),
    ...endpoints,
  ];
}
