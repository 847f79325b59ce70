import { Client, DatabaseError } from 'pg';
import { StoreRefused } from '../../core/store/database';
import { type PostgresUrl, readPostgresUrl } from '../../core/store/drivers/postgres-url';
import { CommandError, EXIT } from '../terminal/command-error';

const CONNECT_TIMEOUT_MS = 10_000;
/** Longer than another relay can hold the lock. Past it, the connection is taken for dead. */
const QUERY_TIMEOUT_MS = 90_000;

/** Reads `--from` as the service reads its own database's URL. */
export function readSourceUrl(given = ''): PostgresUrl {
  const url = given.trim();
  if (!/^postgres(ql)?:\/\//.test(url)) {
    const fix = "Give --from the URL of the application's database, such as postgres://app@localhost/shop.";
    throw new CommandError(fix, EXIT.usage);
  }
  try {
    return readPostgresUrl(url);
  } catch (error) {
    const detail = error instanceof StoreRefused ? error.message.replace('DATABASE_URL ', '') : 'is not a valid URL.';
    throw new CommandError(`--from ${detail}`, EXIT.usage);
  }
}

/** Connects in the first way that `sslmode` allows and the server takes. */
export async function connectToSource({ connectionString, tlsChoices }: PostgresUrl): Promise<Client> {
  const errors: unknown[] = [];
  for (const ssl of tlsChoices) {
    const timeouts = { connectionTimeoutMillis: CONNECT_TIMEOUT_MS, query_timeout: QUERY_TIMEOUT_MS };
    const client = new Client({ connectionString, ssl, application_name: 'hookline relay', ...timeouts });
    try {
      // A broken connection fails the next query. With no listener, this event would end the process.
      await client.on('error', () => {}).connect();
      return client;
    } catch (error) {
      errors.push(error);
    }
  }
  throw errors.find((error) => error instanceof DatabaseError) ?? errors.at(-1);
}
