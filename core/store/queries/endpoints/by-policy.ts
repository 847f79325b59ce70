import type { Endpoint } from '../../../domain/endpoint/endpoint';
import type { Cipher } from '../../cipher';
import type { Reader } from '../../database';
import { isOneOf, sql } from '../../sql';
import { loadEndpoints } from './endpoints';

const READ_AT_ONCE = 500;

/** Every endpoint that has one of the policies and is not deleted, oldest first. */
export async function* endpointsWithPolicies(reader: Reader, cipher: Cipher, names: string[]): AsyncIterable<Endpoint> {
  for (let lastId = ''; ;) {
    const rows = await reader.all<{ id: string }>(sql`
      select id from endpoints where id > ${lastId} and policy ${isOneOf(names)} and status <> 'deleted'
      order by id limit ${READ_AT_ONCE}`);
    if (rows.length === 0) return;
    const ids = rows.map(({ id }) => id);
    yield* await loadEndpoints(reader, cipher, ids);
    lastId = ids.at(-1)!;
  }
}
