import { type ClientConfig, DatabaseError, escapeIdentifier, Pool, types } from 'pg';
import { StoreRefused, StoreUnavailable } from '../database';
import { isThroughPooler } from './postgres-session';
import type { PostgresUrl } from './postgres-url';

const CONNECT_TIMEOUT_MS = 5000;
const UNKNOWN_CA = [
  'SELF_SIGNED_CERT_IN_CHAIN',
  'DEPTH_ZERO_SELF_SIGNED_CERT',
  'UNABLE_TO_VERIFY_LEAF_SIGNATURE',
  'UNABLE_TO_GET_ISSUER_CERT_LOCALLY',
];

const getTypeParser = (oid: number) =>
  oid === types.builtins.INT8 || oid === types.builtins.NUMERIC ? Number : types.getTypeParser(oid);

/** Tries each way that `sslmode` allows. The first that works is used from then on. */
async function connect({ connectionString, tlsChoices }: PostgresUrl, connections: number) {
  const errors: NodeJS.ErrnoException[] = [];
  for (const ssl of tlsChoices) {
    const config: ClientConfig = {
      connectionString,
      ssl,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      application_name: 'hookline',
    };
    const pool = new Pool({ ...config, max: connections, pipeline: true, types: { getTypeParser } });
    // A broken connection fails its queries, and the pool drops it. With no listener, the event would end the process.
    pool.on('error', () => {});
    pool.on('connect', (client) => client.on('error', () => {}));
    try {
      (await pool.connect()).release();
      return { pool, config };
    } catch (error) {
      errors.push(error as Error);
    }
  }
  // The server's own refusal, such as of a password, says more than its lack of TLS.
  const error = errors.find((it) => it instanceof DatabaseError) ?? errors.at(-1)!;
  if (!UNKNOWN_CA.includes(error.code!)) throw new StoreUnavailable(error);
  throw new StoreRefused(
    `PostgreSQL's certificate is not from a trusted CA (${error.message}). Name the CA's file in DATABASE_URL: sslrootcert=/path/to/ca.pem.`,
  );
}

/** Release 0.1.0 ignored `?schema=`. `lanes` is a table of that release alone. */
const DATA_OUTSIDE_SCHEMA = `
  select current_schema() as schema
  where to_regclass($1) is null and to_regclass('lanes') is not null and to_regclass('count_log') is not null`;

/** Refuses a database that cannot serve. Says whether a pooler stands before it. */
async function inspect(pool: Pool, schema: string | null): Promise<{ isPooled: boolean }> {
  const client = await pool.connect();
  try {
    const [{ server_encoding }] = (await client.query('show server_encoding')).rows;
    if (!['UTF8', 'SQL_ASCII'].includes(server_encoding)) {
      throw new StoreRefused(
        `The database's encoding is ${server_encoding}, which cannot hold every event. Create it with ENCODING 'UTF8'.`,
      );
    }
    const [outside] = schema
      ? (await client.query(DATA_OUTSIDE_SCHEMA, [`${escapeIdentifier(schema)}.meta`])).rows
      : [];
    if (outside) {
      throw new StoreRefused(
        `DATABASE_URL names the schema "${schema}", but the data is in "${outside.schema}", since Hookline 0.1.0 ignored ` +
          'that parameter. Remove it from DATABASE_URL.',
      );
    }
    return { isPooled: await isThroughPooler(client) };
  } finally {
    client.release();
  }
}

export async function openPool(url: PostgresUrl, connections: number) {
  const { pool, config } = await connect(url, connections);
  try {
    return { pool, config, ...(await inspect(pool, url.schema)) };
  } catch (error) {
    await pool.end();
    throw error instanceof StoreRefused ? error : new StoreUnavailable(error as Error);
  }
}
