// Reads what DATABASE_URL says about TLS and the schema. `pg` reads the rest, but gives `sslmode` other meanings than
// libpq does, and providers write their URLs for libpq.
import { readFileSync } from 'node:fs';
import type { ConnectionOptions } from 'node:tls';
import { Client, type ClientConfig } from 'pg';
import { StoreRefused } from '../database';

type Tls = ClientConfig['ssl'];

export interface PostgresUrl {
  /** The URL without the parameters that are read here. */
  connectionString: string;
  /** The ways to connect, in the order in which to try them. */
  tlsChoices: Tls[];
  schema: string | null;
}

const OWN_PARAMETERS = ['sslmode', 'sslrootcert', 'sslcert', 'sslkey', 'sslpassword', 'schema'];
/** PostgreSQL would silently cut a longer name short. */
const MAX_NAME_BYTES = 63;

const refused = (detail: string) => new StoreRefused(`DATABASE_URL ${detail}`);

function readPem(parameters: URLSearchParams, name: string): string | undefined {
  const file = parameters.get(name);
  if (!file) return undefined;
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    throw refused(`names a file in ${name} that cannot be read: ${(error as Error).message}.`);
  }
}

function tlsChoicesOf(parameters: URLSearchParams, connectionString: string): Tls[] {
  const usesSystemCas = parameters.get('sslrootcert') === 'system';
  const ca = usesSystemCas ? undefined : readPem(parameters, 'sslrootcert');
  const [cert, key] = [readPem(parameters, 'sslcert'), readPem(parameters, 'sslkey')];
  const verifyFull: ConnectionOptions = { ca, cert, key, passphrase: parameters.get('sslpassword') ?? undefined };
  const verifyCa = { ...verifyFull, checkServerIdentity: () => undefined };
  const encrypt = usesSystemCas ? verifyFull : ca ? verifyCa : { ...verifyFull, rejectUnauthorized: false };

  const mode = parameters.get('sslmode') || (usesSystemCas || ca || cert ? 'require' : null);
  // `ssl=true` and the variable PGSSLMODE are left to `pg`.
  if (mode === null) return new Client({ connectionString }).ssl ? [undefined] : [encrypt, false];
  if (mode === 'verify-ca' && !ca)
    throw refused("has sslmode=verify-ca, which needs sslrootcert: the file of the server's CA.");
  const choices = new Map<string, Tls[]>([
    ['disable', [false]],
    ['allow', [false, encrypt]],
    ['prefer', [encrypt, false]],
    ['require', [encrypt]],
    ['no-verify', [{ ...verifyFull, rejectUnauthorized: false }]],
    ['verify-ca', [verifyCa]],
    ['verify-full', [verifyFull]],
  ]).get(mode.toLowerCase());
  if (choices) return choices;
  throw refused(`has sslmode=${mode}. Use disable, allow, prefer, require, verify-ca or verify-full.`);
}

export function readPostgresUrl(url: string): PostgresUrl {
  const [address, ...query] = url.split('?');
  const parameters = new URLSearchParams(query.join('?'));
  const others = new URLSearchParams(parameters);
  for (const name of OWN_PARAMETERS) others.delete(name);
  // `pg` would let this one override the mode.
  if (parameters.has('sslmode')) others.delete('ssl');
  const connectionString = others.size > 0 ? `${address}?${others}` : address!;

  const schema = parameters.get('schema') || null;
  if (schema && (Buffer.byteLength(schema) > MAX_NAME_BYTES || schema.includes('\0'))) {
    throw refused(`has a schema whose name PostgreSQL cannot hold: it takes ${MAX_NAME_BYTES} bytes at most.`);
  }
  return { connectionString, tlsChoices: tlsChoicesOf(parameters, connectionString), schema };
}
