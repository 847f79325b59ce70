// What a polling endpoint has ready. A test message is no delivery, so it waits for its consumer in a table of its own.
import { first, type Reader, type Transaction } from '../../database';
import { isOneOf, sql } from '../../sql';

export interface Ready {
  endpoint_id: string;
  has: 'deliveries' | 'test';
}

/** Among these endpoints, or among those whose queues have become ready since a time. It gives every waiting test. */
export function findReady(
  reader: Reader,
  among: { endpointIds: string[] } | { since: number },
  now: number,
): Promise<Ready[]> {
  const condition = 'since' in among ? sql`turn_at >= ${among.since}` : sql`endpoint_id ${isOneOf(among.endpointIds)}`;
  return reader.all(sql`
    select endpoint_id, 'deliveries' as has from endpoint_queues
    where dispatch_group = 'pull' and ${condition}
    union all select endpoint_id, 'test' from poll_tests where state = 'offered' and expires_at > ${now}`);
}

export interface PollTest {
  /** The `delivery_id` that its consumer sees. */
  id: string;
  endpoint_id: string;
  /** JSON. */
  message: string;
  expires_at: number;
}

export type TestState = 'offered' | 'fetched' | 'acknowledged';

export function insertTest(tx: Transaction, { id, endpoint_id, message, expires_at }: PollTest): void {
  tx.run(sql`insert into poll_tests values (${id}, ${endpoint_id}, ${message}, ${expires_at}, 'offered')`);
  tx.wake('pull');
}

/** Marks one of the endpoint's tests as fetched, and gives it. Call it with the endpoint's queue locked. */
export function takeTest(tx: Transaction, endpointId: string, now: number): Promise<PollTest | undefined> {
  return first(
    tx,
    sql`
      update poll_tests set state = 'fetched' where id = (
        select min(id) from poll_tests where state = 'offered' and endpoint_id = ${endpointId} and expires_at > ${now}
      ) returning id, endpoint_id, message, expires_at`,
  );
}

export function acknowledgeTests(tx: Transaction, endpointId: string, ids: string[]): void {
  tx.run(sql`update poll_tests set state = 'acknowledged' where id ${isOneOf(ids)} and endpoint_id = ${endpointId}`);
}

export async function stateOfTest(reader: Reader, id: string): Promise<TestState | undefined> {
  return (await first<{ state: TestState }>(reader, sql`select state from poll_tests where id = ${id}`))?.state;
}

export const deleteTest = (tx: Transaction, id: string) => tx.run(sql`delete from poll_tests where id = ${id}`);
