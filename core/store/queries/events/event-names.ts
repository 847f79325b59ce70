import type { Event } from '../../../domain/event/event';
import { first, type Reader } from '../../database';
import { isOneOf, sql } from '../../sql';
import { sameTenant } from './events';

export async function findByRequestKeys(reader: Reader, tenantId: string, keys: string[], fromSeq: number) {
  const events = await reader.all<Event>(sql`select * from events where request_key ${isOneOf(keys)}`);
  return events.filter((event) => event.tenant_id === tenantId && event.seq >= fromSeq);
}

export async function findTakenUids(reader: Reader, tenantId: string, uids: string[]): Promise<string[]> {
  const rows = await reader.all<{ uid: string }>(
    sql`select uid from events where uid ${isOneOf(uids)} and ${sameTenant(tenantId)}`,
  );
  return rows.map(({ uid }) => uid);
}

export async function eventIdOfUid(reader: Reader, tenantId: string, uid: string): Promise<string | undefined> {
  const query = sql`select id from events where uid = ${uid} and ${sameTenant(tenantId)}`;
  return (await first<{ id: string }>(reader, query))?.id;
}
