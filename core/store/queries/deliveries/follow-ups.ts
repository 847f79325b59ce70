import type { Reader, Transaction } from '../../database';
import { isOneOf, sql } from '../../sql';
import type { DeliveryRef } from './deliveries';

/**
 * What the commit of a replay's arrival leaves to be done. `mark_earlier`: this replay has made good more deliveries
 * than one commit may mark. `wake_workflow`: this delivery was cancelled while its workflow slept.
 */
export interface FollowUp extends DeliveryRef {
  kind: 'mark_earlier' | 'wake_workflow';
}

export function addFollowUps(tx: Transaction, kind: FollowUp['kind'], deliveries: DeliveryRef[]): void {
  if (deliveries.length === 0) return;
  tx.run(sql`
    insert into follow_ups select id, endpoint_id, ${kind} from deliveries
    where id ${isOneOf(deliveries.map(({ id }) => id))} on conflict do nothing`);
}

export function oldestFollowUps(reader: Reader, limit: number): Promise<FollowUp[]> {
  return reader.all(sql`select * from follow_ups order by id limit ${limit}`);
}

export function deleteFollowUps(tx: Transaction, followUps: FollowUp[]): void {
  tx.run(sql`delete from follow_ups where id ${isOneOf(followUps.map(({ id }) => id))}`);
}
