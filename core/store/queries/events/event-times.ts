// Events are found by time through `seq`, which is also a clock. But it never goes back, so the events that follow a
// step back of the real clock are "redated": their `created_at` is earlier than their `seq` says.
import { firstSeqAt } from '../../../domain/event/event';
import { first, type Reader } from '../../database';
import { sql } from '../../sql';

/** Written as in the definitions of the two indexes that hold only such events. */
export const IS_REDATED = sql`created_at < seq / 1000`;

export const CREATED_AT = sql`coalesce(created_at, seq / 1000)`;

/** 0 when there is no redated event. */
export async function lastRedatedSeq(reader: Reader): Promise<number> {
  const query = sql`select seq from events where ${IS_REDATED} order by seq desc limit 1`;
  return (await first<{ seq: number }>(reader, query))?.seq ?? 0;
}

/** Every event that was accepted before `ms` has a lower `seq` than this. */
export const seqAfterEventsBefore = (ms: number, lastRedated: number) => Math.max(firstSeqAt(ms), lastRedated + 1);
