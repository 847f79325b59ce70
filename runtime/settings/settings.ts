import { availableParallelism, totalmem } from 'node:os';
import type { TLSConfig } from '@temporalio/client';
import type { RequestLimits } from '../../api/http/tenant-limits';
import type { OidcSettings } from '../../api/oidc';
import { readOidc } from './oidc';
import type { CapacitySettings } from '../../core/dispatch/capacity';
import { type Environment, readSetting } from './read-setting';
import { SETTING_TABLE } from './setting-table';
import { cleaned } from './setting-values';
import { StartupError } from '../startup-error';
import { readTemporalTls } from './temporal-tls';
import { readIsTracing } from './tracing-switch';

/** What setting-table.ts describes, checked. URLs that paths are appended to have no final slash. */
export interface Settings {
  host: string;
  port: number;
  portIsSet: boolean;
  /** Absolute. */
  dataDir: string;
  adminKey: string | null;
  encryptionKey: string | null;
  defaultPolicy: string;
  allowNetworks: string[];
  allowHttp: boolean;
  mail: { smtpUrl: string; from: string } | null;
  retentionMs: number;
  auditRetentionMs: number;
  requestLimits: RequestLimits;
  oidc: OidcSettings | null;
  capacity: CapacitySettings;
  proxyUrl: string | null;
  publicUrl: string | null;
  /** Sources as Content-Security-Policy writes them, such as `'none'` with its quotes. */
  frameAncestors: string[];
  logLevel: string;
  isTracing: boolean;
  databaseUrl: string | null;
  /** Null for as many as suit the machine. */
  databaseConnections: number | null;
  temporal: {
    /** `host:port`; null for the embedded server, which takes no key and no TLS. */
    address: string | null;
    namespace: string;
    apiKey: string | null;
    tls: TLSConfig | boolean;
    port: number;
    maxBytes: number;
    uiPort: number;
    uiUrl: string | null;
    cliPath: string | null;
  };
  /** Sentences about settings that are probably a mistake, but no reason not to start. */
  warnings: string[];
}

const SHORTEST_GOOD_ADMIN_KEY = 16;
/** Read by the CLI's other commands, or set by Kubernetes for a Service whose name starts with "hookline". */
const KNOWN_ELSEWHERE = /^HOOKLINE_(URL|API_KEY|SECRET|NEW_ENCRYPTION_KEY)$|_SERVICE_(HOST|PORT)|_PORT_\d+_TCP/;

function readMail(env: Environment): Settings['mail'] {
  const [smtpUrl, from] = [readSetting(env, 'HOOKLINE_SMTP_URL'), readSetting(env, 'HOOKLINE_MAIL_FROM')];
  if (smtpUrl === null) return null;
  if (from) return { smtpUrl, from };
  throw new StartupError('HOOKLINE_MAIL_FROM must be set beside HOOKLINE_SMTP_URL, such as to hooks@example.com.');
}

function readTemporal(env: Environment): Settings['temporal'] {
  const address = readSetting(env, 'TEMPORAL_ADDRESS');
  const [apiKey, tls] = [readSetting(env, 'TEMPORAL_API_KEY'), readTemporalTls(env)];
  if (address === null && (apiKey || tls)) {
    const given = apiKey ? 'TEMPORAL_API_KEY' : 'TEMPORAL_TLS';
    throw new StartupError(`TEMPORAL_ADDRESS must name a cluster, since the embedded server takes no ${given}.`);
  }
  return {
    address,
    namespace: readSetting(env, 'TEMPORAL_NAMESPACE'),
    apiKey,
    tls,
    port: readSetting(env, 'HOOKLINE_TEMPORAL_PORT'),
    maxBytes: readSetting(env, 'HOOKLINE_TEMPORAL_MAX_SIZE'),
    uiPort: readSetting(env, 'HOOKLINE_TEMPORAL_UI_PORT'),
    uiUrl: readSetting(env, 'HOOKLINE_TEMPORAL_UI_URL'),
    cliPath: readSetting(env, 'TEMPORAL_CLI_PATH'),
  };
}

function readCapacity(env: Environment): CapacitySettings {
  const memoryMiB = Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;
  return {
    openCalls: readSetting(env, 'HOOKLINE_MAX_OPEN_CALLS') ?? Math.min(4096, Math.ceil(2 * memoryMiB)),
    workflowStarts: readSetting(env, 'HOOKLINE_MAX_WORKFLOW_STARTS') ?? 8 * availableParallelism(),
  };
}

function refuseSharedPort({ port, temporal }: Settings): void {
  if (temporal.address !== null || new Set([port, temporal.port, temporal.uiPort]).size === 3) return;
  throw new StartupError(
    'HOOKLINE_PORT, HOOKLINE_TEMPORAL_PORT and HOOKLINE_TEMPORAL_UI_PORT must differ, ' +
      `and are ${port}, ${temporal.port} and ${temporal.uiPort}.`,
  );
}

function warningsAbout(env: Environment, adminKey: string | null): string[] {
  const warnings = Object.keys(env)
    .filter((name) => /^(HOOKLINE|TEMPORAL_TLS)_/i.test(name) && cleaned(env[name]) !== null)
    .filter((name) => !(name in SETTING_TABLE) && !KNOWN_ELSEWHERE.test(name) && !env[name]!.startsWith('tcp://'))
    .map((name) => `${name} is not a setting of Hookline, and is ignored: check its spelling.`);
  // A shell drops a comment after a value. `docker --env-file` and systemd keep it.
  for (const name of Object.keys(SETTING_TABLE)) {
    if (/\s#\s/.test(env[name] ?? '')) warnings.push(`${name} holds " # ", and what follows is read as part of it.`);
  }
  if (adminKey !== null && adminKey.length < SHORTEST_GOOD_ADMIN_KEY) {
    warnings.push('HOOKLINE_ADMIN_KEY is short enough to guess: `openssl rand -hex 32` makes a good one.');
  }
  return warnings;
}

/** Throws a `StartupError` that names the first bad setting and its fix. */
export function readSettings(env: Environment): Settings {
  const adminKey = readSetting(env, 'HOOKLINE_ADMIN_KEY');
  const settings: Settings = {
    host: readSetting(env, 'HOOKLINE_HOST'),
    port: readSetting(env, 'HOOKLINE_PORT'),
    portIsSet: cleaned(env.HOOKLINE_PORT) !== null,
    dataDir: readSetting(env, 'HOOKLINE_DATA_DIR'),
    adminKey,
    encryptionKey: readSetting(env, 'HOOKLINE_ENCRYPTION_KEY'),
    defaultPolicy: readSetting(env, 'HOOKLINE_DEFAULT_POLICY'),
    allowNetworks: readSetting(env, 'HOOKLINE_ALLOW_NETWORKS') ?? [],
    allowHttp: readSetting(env, 'HOOKLINE_ALLOW_HTTP'),
    mail: readMail(env),
    retentionMs: readSetting(env, 'HOOKLINE_RETENTION'),
    auditRetentionMs: readSetting(env, 'HOOKLINE_AUDIT_RETENTION'),
    requestLimits: {
      atOnce: readSetting(env, 'HOOKLINE_TENANT_REQUESTS_AT_ONCE'),
      perSecond: readSetting(env, 'HOOKLINE_TENANT_REQUESTS_PER_SECOND'),
      pollsAtOnce: readSetting(env, 'HOOKLINE_TENANT_POLLS_AT_ONCE'),
      limitPublishers: readSetting(env, 'HOOKLINE_LIMIT_PUBLISHERS'),
    },
    oidc: readOidc(env),
    capacity: readCapacity(env),
    proxyUrl: readSetting(env, 'HOOKLINE_PROXY_URL'),
    publicUrl: readSetting(env, 'HOOKLINE_PUBLIC_URL'),
    frameAncestors: readSetting(env, 'HOOKLINE_FRAME_ANCESTORS'),
    logLevel: readSetting(env, 'HOOKLINE_LOG_LEVEL'),
    isTracing: readIsTracing(env),
    databaseUrl: readSetting(env, 'DATABASE_URL'),
    databaseConnections: readSetting(env, 'HOOKLINE_DATABASE_CONNECTIONS'),
    temporal: readTemporal(env),
    warnings: warningsAbout(env, adminKey),
  };
  refuseSharedPort(settings);
  return settings;
}
