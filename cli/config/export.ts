import { chmodSync, statSync, writeFileSync } from 'node:fs';
import { type Endpoint, type Hookline, HooklineError } from '../../client';
import { stringifyJson } from '../../client/raw-json';
import { MASK, maskUrl } from '../../core/domain/endpoint/url-masks';
import { covers, EVERY_TYPE } from '../../core/domain/event/scopes';
import { type ApiOptions, connect } from '../connect';
import { CommandError } from '../terminal/command-error';
import { counted, harmless, remark } from '../terminal/output';
import { progressBar } from '../terminal/progress-bar';
import { readCurrent } from './current-state';
import { inParallel } from './in-parallel';
import { stringifyYaml } from './yaml-text';

interface ExportOptions extends ApiOptions {
  secrets?: boolean;
  output?: string;
}

/** In the order of their keys, so that the same configuration always gives the same file. */
const sorted = <Row>(rows: Map<string, Row>) => [...rows.keys()].toSorted().map((key) => rows.get(key)!);

const masked = (values: object) => Object.fromEntries(Object.keys(values).map((name) => [name, MASK]));

/** Applied to the same endpoint, each mask keeps what is stored. */
function maskedCredentials({ url, destination, headers, oauth2, tls }: Endpoint) {
  return {
    ...(url === null ? { destination } : { url: maskUrl(url) }),
    headers,
    oauth2: oauth2 && {
      ...oauth2,
      token_url: maskUrl(oauth2.token_url),
      extra_params: oauth2.extra_params && masked(oauth2.extra_params),
    },
    tls: tls && { ca: tls.ca, cert: tls.cert },
  };
}

/** Gives null for an endpoint that has been deleted since it was listed. */
async function credentialsOf(hookline: Hookline, { id }: Endpoint) {
  try {
    const { previous_secrets, ...credentials } = await hookline.endpoints.credentials(id);
    return { ...credentials, ...(previous_secrets.length > 0 && { previous_secrets }) };
  } catch (error) {
    if (error instanceof HooklineError && error.code === 'not_found') return null;
    throw error;
  }
}

async function readCredentials(hookline: Hookline, endpoints: Endpoint[]) {
  const bar = progressBar();
  let done = 0;
  return inParallel(endpoints, async (endpoint) => {
    const credentials = await credentialsOf(hookline, endpoint);
    bar.update(++done, endpoints.length);
    return credentials;
  }).finally(bar.end);
}

/**
 * API keys are not exported, so an endpoint's owner key is named only if it holds events back. Another Hookline then
 * refuses the endpoint, where it would otherwise send it more than it gets here.
 */
function limitingOwner({ owner_key_id, owner_key_status, event_types }: Endpoint, scopesOf: Map<string, string[]>) {
  if (owner_key_id === null) return {};
  const passesAll =
    owner_key_status === 'active' && covers(scopesOf.get(owner_key_id) ?? [], event_types ?? EVERY_TYPE);
  return passesAll ? {} : { owner_key_id };
}

/** A script is configuration, and its variables are where its secrets go. */
function transformFields(
  { transform, transform_enabled, transform_variables: variables }: Endpoint,
  withSecrets: boolean,
) {
  if (transform === null && Object.keys(variables).length === 0) return { transform };
  return { transform, transform_enabled, transform_variables: withSecrets ? variables : masked(variables) };
}

const ENDPOINT_FIELDS = [
  'id',
  'tenant_id',
  'uid',
  'url',
  'description',
  'status',
  'policy',
  'event_types',
  'tags',
  'filter',
  'metadata',
  'pii_enabled',
  'max_in_flight',
  'rate_limit',
  'ordered',
  'signing',
] as const;

async function readConfiguration(hookline: Hookline, withSecrets: boolean) {
  const current = await readCurrent(hookline);
  const keys = await hookline.apiKeys.list({ limit: 250 }).toArray();
  const scopesOf = new Map(keys.map(({ id, scopes }) => [id, scopes]));
  const endpoints = sorted(current.endpoints);
  const credentials = withSecrets ? await readCredentials(hookline, endpoints) : endpoints.map(maskedCredentials);
  return {
    policies: sorted(current.policies).flatMap(({ name, definition }) => (definition ? { name, ...definition } : [])),
    event_types: sorted(current.eventTypes).map((type) => ({
      ...type,
      archived: type.archived ?? false,
      deprecated: type.deprecated ?? false,
      feature_flag: type.feature_flag ?? null,
      schemas: type.schemas ?? null,
    })),
    tenants: sorted(current.tenants).map(({ created_at: _createdAt, ...tenant }) => tenant),
    endpoints: endpoints.flatMap((endpoint, at) => {
      const settings = Object.fromEntries(ENDPOINT_FIELDS.map((name) => [name, endpoint[name]]));
      return credentials[at]
        ? {
            ...settings,
            ...transformFields(endpoint, withSecrets),
            ...limitingOwner(endpoint, scopesOf),
            ...credentials[at],
          }
        : [];
    }),
  };
}

/** A file that exists loses any wider permissions before it is written. */
function writePrivately(file: string, text: string): void {
  try {
    if (statSync(file, { throwIfNoEntry: false })?.isFile()) chmodSync(file, 0o600);
    writeFileSync(file, text, { mode: 0o600 });
  } catch (error) {
    throw new CommandError(`${file} cannot be written (${(error as Error).message}).`);
  }
}

export async function exportConfiguration(options: ExportOptions): Promise<void> {
  const { secrets = false, output } = options;
  const configuration = await readConfiguration(connect(options), secrets);
  const isJson = options.json || /\.json$/i.test(output ?? '');
  const written = isJson ? `${stringifyJson(configuration, 2)}\n` : stringifyYaml(configuration);
  const text = written.split('\n').map(harmless).join('\n');
  if (output && output !== '-') writePrivately(output, text);
  else process.stdout.write(text);

  const { policies, event_types, tenants, endpoints } = configuration;
  const counts = [
    counted(policies.length, 'policy', 'policies'),
    counted(event_types.length, 'event type'),
    counted(tenants.length, 'tenant'),
  ];
  const which = secrets ? 'with their secrets' : 'without secrets (--secrets includes them)';
  remark(`Exported ${counts.join(', ')} and ${counted(endpoints.length, 'endpoint')}, ${which}.`);
}
