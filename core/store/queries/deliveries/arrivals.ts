// What a delivery's own row does not tell about whether its event arrived.
import type { Delivery } from '../../../domain/delivery/delivery';
import type { Reader } from '../../database';
import { isOneOf, sql } from '../../sql';
import { IS_SIBLING } from './replays';

/** When a logged attempt was acknowledged, by the ids of those of these deliveries that have one. */
export async function acknowledgedAttempts(reader: Reader, deliveryIds: string[]): Promise<Map<string, number>> {
  if (deliveryIds.length === 0) return new Map();
  const rows = await reader.all<{ delivery_id: string; at: number }>(sql`
    select delivery_id, started_at + duration_ms as at from attempts
    where delivery_id ${isOneOf(deliveryIds)} and error_class is null`);
  return new Map(rows.map(({ delivery_id, at }) => [delivery_id, at]));
}

type Replay = Pick<Delivery, 'id' | 'ended_at'>;

/** By delivery id, the later replay that arrived, or else the newest that is pending. */
export async function laterReplays(reader: Reader, deliveryIds: string[]): Promise<Map<string, Replay>> {
  if (deliveryIds.length === 0) return new Map();
  const rows = await reader.all<Replay & { delivery_id: string }>(sql`
    select d.id as delivery_id, replay.id, replay.ended_at
    from deliveries d cross join deliveries replay
    where d.id ${isOneOf(deliveryIds)} and replay.id = coalesce(d.recovered_by, (
      select max(other.id) from deliveries other
      where ${IS_SIBLING} and other.replay_of is not null and other.recovered_by is null
        and other.status = 'pending' and other.id > d.id))`);
  return new Map(rows.map(({ delivery_id, ...replay }) => [delivery_id, replay]));
}

/** The ids of those of these deliveries whose event still has its data. */
export async function withContent(reader: Reader, deliveryIds: string[]): Promise<Set<string>> {
  if (deliveryIds.length === 0) return new Set();
  const rows = await reader.all<{ id: string }>(sql`
    select d.id from deliveries d cross join events e
    where d.id ${isOneOf(deliveryIds)} and e.tenant_id = d.tenant_id and e.seq = d.event_seq and e.data is not null`);
  return new Set(rows.map(({ id }) => id));
}
