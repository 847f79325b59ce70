// Every setting of the service. docs/settings.md is generated from this table.
import { parseNetwork } from '../../core/destinations/network/ip-address';
import { LEAST_CONNECTIONS } from '../../core/store/connection-shares';
import { SMALLEST_LIMIT_BYTES } from '../embedded-temporal/disk-share';
import {
  asBaseUrl,
  asBearerKey,
  asBoolean,
  asBytes,
  asDurationMs,
  asEncryptionKey,
  asHost,
  asList,
  asOneOf,
  asPath,
  asPort,
  asTemporalAddress,
  asText,
  asUrlLike,
  cleaned,
} from './setting-values';

/** `fallback` is read as if it had been typed. Without one the value is null, and `unset` says what that means. */
type Setting = { read: (text: string) => unknown; meaning: string } & ({ fallback: string } | { unset: string });

function asNetworks(text: string): string[] {
  const networks = asList(text);
  try {
    networks.forEach(parseNetwork);
  } catch (error) {
    throw new Error(`must be a list of networks, and ${(error as Error).message}`, { cause: error });
  }
  return networks;
}

/** As Content-Security-Policy writes them. */
function asFrameAncestors(text: string): string[] {
  return asList(text).map((source) => {
    if (/^(self|none)$/i.test(source)) return `'${source.toLowerCase()}'`;
    if (/^(\*|https?:|(https?:\/\/)?(\*\.)?[\w.-]+(:(\d+|\*))?\/?)$/i.test(source)) return source.replace(/\/$/, '');
    throw new Error(
      `must list origins such as https://app.example.com, or be * or none, not ${JSON.stringify(source)}`,
    );
  });
}

function asCount(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new Error(`must be a whole number, 1 or more, not ${JSON.stringify(text)}`);
}

/** As the provider writes it, since a final slash is part of an issuer's name. */
function asIssuer(text: string): string {
  const issuer = text.replace(/\/\.well-known\/openid-configuration$/, '');
  if (/^(https:\/\/|http:\/\/(localhost|127(\.\d+){3}|\[::1\])(:|\/|$))/i.test(issuer) && URL.canParse(issuer))
    return issuer;
  throw new Error('must be an https URL such as https://accounts.example.com; plain http is for loopback alone');
}

/** Spaces do not separate these, since a group's name may hold them. */
function asPeople(text: string): string[] {
  const items = text.replace(/^\[(.*)\]$/s, '$1').split(/[,;\n]/);
  return items.flatMap((item) => (item.includes('@') ? asList(item) : (cleaned(item) ?? [])));
}

function asSender(text: string): string {
  if (/^([^\s<>@]+@[^\s<>@]+|[^<>\r\n]*<[^\s<>@]+@[^\s<>@]+>)$/.test(text)) return text;
  throw new Error(`must look like hooks@example.com or Acme <hooks@example.com>, not ${JSON.stringify(text)}`);
}

function asConnections(text: string): number {
  if (asCount(text) >= LEAST_CONNECTIONS) return Number(text);
  throw new Error(`must be ${LEAST_CONNECTIONS} or more, not ${text}`);
}

export const SETTING_TABLE = {
  HOOKLINE_HOST: {
    read: asHost,
    fallback: '127.0.0.1',
    meaning: 'The address that the API and the console listen on; `0.0.0.0` in a container',
  },
  HOOKLINE_PORT: {
    read: asPort,
    fallback: '8070',
    meaning: 'Their port. `hookline worker` listens, for its probes and metrics, only if this is set',
  },
  HOOKLINE_PUBLIC_URL: {
    read: asBaseUrl,
    unset: 'the address that was called',
    meaning: 'Where people reach Hookline, for portal links and mail',
  },
  HOOKLINE_DATA_DIR: {
    read: asPath,
    fallback: '.hookline',
    meaning: 'The folder for SQLite, the embedded Temporal server and the keys; readable by its owner only',
  },
  HOOKLINE_ADMIN_KEY: {
    read: asBearerKey,
    unset: 'made at first start, as `admin.key`',
    meaning: "The operator's key. `hookline api` requires it",
  },
  HOOKLINE_ENCRYPTION_KEY: {
    read: asEncryptionKey,
    unset: 'made at first start, as `encryption.key`',
    meaning: "Encrypts signing secrets and receivers' credentials; 32 characters or more. `DATABASE_URL` requires it",
  },
  HOOKLINE_DEFAULT_POLICY: {
    read: asText,
    fallback: 'standard',
    meaning: 'The policy of a new endpoint, where neither it nor its tenant names one',
  },
  HOOKLINE_RETENTION: {
    read: asDurationMs,
    fallback: '30d',
    meaning: 'How long a delivery and its event are kept after it ends. Nothing pending is removed',
  },
  HOOKLINE_AUDIT_RETENTION: { read: asDurationMs, fallback: '365d', meaning: 'How long the audit log keeps an entry' },
  HOOKLINE_TENANT_REQUESTS_AT_ONCE: {
    read: asCount,
    fallback: '100',
    meaning: "The requests that one tenant's keys and portal links may have open at an API process",
  },
  HOOKLINE_TENANT_REQUESTS_PER_SECOND: {
    read: asCount,
    fallback: '200',
    meaning: "The requests that they may make in a second, with bursts of ten seconds' worth",
  },
  HOOKLINE_LIMIT_PUBLISHERS: {
    read: asBoolean,
    fallback: 'false',
    meaning: 'Whether those two limits also hold for publisher keys that have a `tenant_id`',
  },
  HOOKLINE_TENANT_POLLS_AT_ONCE: {
    read: asCount,
    fallback: '1024',
    meaning: "The polls that one tenant's consumers may have open at an API process, apart from its other requests",
  },
  HOOKLINE_OIDC_ISSUER: {
    read: asIssuer,
    unset: 'keys alone',
    meaning: 'The OpenID Connect provider through which people sign in to the console',
  },
  HOOKLINE_OIDC_CLIENT_ID: { read: asText, unset: 'none', meaning: "Hookline's client id at that provider" },
  HOOKLINE_OIDC_CLIENT_SECRET: { read: asText, unset: 'a public client', meaning: "That client's secret" },
  HOOKLINE_OIDC_ADMINS: {
    read: asPeople,
    unset: 'nobody',
    meaning: 'The groups and verified mail addresses, comma-separated, that sign in as admins',
  },
  HOOKLINE_OIDC_VIEWERS: { read: asPeople, unset: 'nobody', meaning: 'The same, for viewers' },
  HOOKLINE_MAX_OPEN_CALLS: {
    read: asCount,
    unset: '4,096, or 2 for each MiB of memory if that is less',
    meaning: 'The calls that one worker keeps open. A body counts for one more with each 32 KiB',
  },
  HOOKLINE_MAX_WORKFLOW_STARTS: {
    read: asCount,
    unset: '8 for each core',
    meaning:
      'The workflows that one worker starts at once for healthy endpoints; new and slow ones each get a quarter as many',
  },
  HOOKLINE_ALLOW_NETWORKS: {
    read: asNetworks,
    unset: 'none',
    meaning: 'CIDRs, comma-separated, that may be called although private, also over plain http',
  },
  HOOKLINE_ALLOW_HTTP: { read: asBoolean, fallback: 'false', meaning: 'Allows plain http to public hosts' },
  HOOKLINE_PROXY_URL: {
    read: asUrlLike('http://user:password@proxy:3128', 'https'),
    unset: 'none',
    meaning: 'An egress proxy for every call to a receiver',
  },
  HOOKLINE_SMTP_URL: {
    read: asUrlLike('smtp://user:password@host:587', 'smtps'),
    unset: 'no mail',
    meaning: 'The mail server for alerts: `smtp://user:password@host:587`, or `smtps://` for TLS from the start',
  },
  HOOKLINE_MAIL_FROM: { read: asSender, unset: 'none', meaning: 'The sender of mail. `HOOKLINE_SMTP_URL` requires it' },
  HOOKLINE_FRAME_ANCESTORS: {
    read: asFrameAncestors,
    fallback: '*',
    meaning: 'The origins, comma-separated, that may embed the portal; or `none`',
  },
  HOOKLINE_LOG_LEVEL: {
    read: asOneOf('trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'),
    fallback: 'info',
    meaning: '`debug`, `info`, `warn`, `error` or `silent`',
  },
  OTEL_EXPORTER_OTLP_ENDPOINT: {
    read: asText,
    unset: 'no traces',
    meaning: 'An OpenTelemetry collector, for [traces](monitoring.md#traces). The other `OTEL_*` settings apply too',
  },
  DATABASE_URL: {
    read: asUrlLike('postgres://user:password@host:5432/hookline', 'postgresql'),
    unset: 'SQLite, in the data folder',
    meaning:
      'A PostgreSQL database: `postgres://user:password@host:5432/hookline`, with `sslmode`, `sslrootcert` or `schema` in its query if need be',
  },
  HOOKLINE_DATABASE_CONNECTIONS: {
    read: asConnections,
    unset: '4 for each core, from 8 to 20',
    meaning:
      "Each process's pool of database connections. The API's reads may take half of it, and one tenant's an eighth",
  },
  HOOKLINE_TEMPORAL_PORT: { read: asPort, fallback: '7233', meaning: 'The embedded Temporal server, on loopback only' },
  HOOKLINE_TEMPORAL_MAX_SIZE: {
    read: asBytes(SMALLEST_LIMIT_BYTES),
    fallback: '2GB',
    meaning: 'The most disk that it may take. The oldest histories are deleted to stay below this',
  },
  HOOKLINE_TEMPORAL_UI_PORT: { read: asPort, fallback: '8233', meaning: 'Its UI, on loopback only' },
  HOOKLINE_TEMPORAL_UI_URL: {
    read: asBaseUrl,
    unset: 'the embedded UI',
    meaning: "Where the console's links to Temporal's UI lead. The embedded UI accepts this host name too",
  },
  TEMPORAL_CLI_PATH: {
    read: asText,
    unset: 'found on `PATH`, or fetched',
    meaning: 'The `temporal` program, which is the embedded server',
  },
  TEMPORAL_ADDRESS: { read: asTemporalAddress, unset: 'the embedded server', meaning: 'A cluster, as `host:port`' },
  TEMPORAL_NAMESPACE: { read: asText, fallback: 'default', meaning: "The namespace of Hookline's workflows" },
  TEMPORAL_API_KEY: { read: asBearerKey, unset: 'none', meaning: 'An API key, as for Temporal Cloud' },
  TEMPORAL_TLS: { read: asBoolean, unset: 'on with an API key or a setting below', meaning: 'TLS to the cluster' },
  TEMPORAL_TLS_SERVER_NAME: {
    read: asHost,
    unset: "the address's host",
    meaning: "The name in the server's certificate",
  },
  TEMPORAL_TLS_SERVER_CA_CERT_PATH: { read: asPath, unset: 'the public CAs', meaning: 'A private CA, as a PEM file' },
  TEMPORAL_TLS_SERVER_CA_CERT_DATA: { read: asText, unset: 'the public CAs', meaning: 'The same, as PEM text' },
  TEMPORAL_TLS_CLIENT_CERT_PATH: { read: asPath, unset: 'none', meaning: 'A client certificate, as a PEM file' },
  TEMPORAL_TLS_CLIENT_CERT_DATA: { read: asText, unset: 'none', meaning: 'The same, as PEM text' },
  TEMPORAL_TLS_CLIENT_KEY_PATH: { read: asPath, unset: 'none', meaning: "That certificate's key, as a PEM file" },
  TEMPORAL_TLS_CLIENT_KEY_DATA: { read: asText, unset: 'none', meaning: 'The same, as PEM text' },
} satisfies Record<string, Setting>;
