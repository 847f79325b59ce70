// Idempotency. An event that is published again under its id is compared with the stored one, so no digest of its
// data is kept that could outlive an erasure.
import { chunksOf } from '../../domain/chunks';
import { type Event, MAX_BATCH_BYTES, tagsOf } from '../../domain/event/event';
import { isSameJsonText } from '../../domain/json/equality';
import { Problem } from '../../domain/problem';
import type { Reader } from '../../store/database';
import { deliveriesOfEvent } from '../../store/queries/deliveries/deliveries';
import { type EventHead, eventKey, findEventHeads, findEvents } from '../../store/queries/events/events';
import { promisedTo } from '../../store/queries/events/fan-outs';
import type { NewEvent, Outcome, Receipt } from './new-event';

function hasSameTime({ occurred_at }: NewEvent, stored: Event): boolean {
  if (occurred_at !== undefined) return occurred_at === stored.occurred_at;
  // An event that named no time got that of its acceptance. Of one that 0.1.0 stored, that is not known.
  return stored.created_at === null || stored.occurred_at === stored.created_at;
}

/** Of an erased event, only what is left can differ. */
function differingField(given: NewEvent, stored: Event): string | null {
  if (given.type !== stored.type) return 'type';
  if (!hasSameTime(given, stored)) return 'occurred_at';
  if (Number(given.contains_pii ?? false) !== stored.contains_pii) return 'contains_pii';
  if (stored.data === null) return null;
  if ((given.ordering_key ?? null) !== stored.ordering_key) return 'ordering_key';
  const [tags, storedTags] = [given.tags ?? [], tagsOf(stored)];
  if (tags.length !== storedTags.length || !tags.every((tag) => storedTags.includes(tag))) return 'tags';
  return isSameJsonText(given.data, stored.data) ? null : 'data';
}

/** The first response if `given` is the same event, and otherwise a conflict that names what differs. */
export function outcomeOfRepeat(given: NewEvent, stored: Event, receipt: Receipt): Outcome {
  const field = differingField(given, stored);
  if (field === null) return receipt;
  const detail = `Another event has the id "${stored.id}": it differs from this one in ${field}.`;
  return new Problem('idempotency_conflict', detail, `${given.fieldPrefix}id`);
}

/** The responses that these events first got, by their ids. */
async function receiptsOf(reader: Reader, tenantId: string, heads: EventHead[]): Promise<Map<string, Receipt>> {
  const receipts = new Map<string, Receipt>(heads.map(({ id }) => [id, { id, deliveries: [] }]));
  const [promised, ...lists] = await Promise.all([
    promisedTo(reader, tenantId),
    ...heads.map(({ id }) => deliveriesOfEvent(reader, tenantId, id)),
  ]);
  const written = lists
    .flat()
    .flatMap((row) => (row.replay_of || row.recovery_id ? [] : [[row.id, row.endpoint_id, row.event_id] as const]));
  for (const [id, endpoint_id, eventId] of [...written, ...promised].toSorted(([a], [b]) => (a < b ? -1 : 1))) {
    receipts.get(eventId)?.deliveries.push({ id, endpoint_id });
  }
  return receipts;
}

/** The outcome of each of one tenant's events whose id is already stored. */
export async function findRepeats(reader: Reader, tenantId: string, events: NewEvent[]) {
  const outcomes = new Map<NewEvent, Outcome>();
  const byId = new Map<string, NewEvent[]>();
  for (const event of events) {
    for (const id of [event.id, event.formerId]) if (id) byId.set(id, [...(byId.get(id) ?? []), event]);
  }
  const heads = byId.size > 0 ? await findEventHeads(reader, tenantId, [...byId.keys()]) : [];
  if (heads.length === 0) return outcomes;

  const receipts = await receiptsOf(reader, tenantId, heads);
  for (const part of chunksOf(heads, (head) => head.data_bytes ?? 0, MAX_BATCH_BYTES)) {
    const withData = await findEvents(reader, part);
    for (const { id, seq } of part) {
      const stored = withData.get(eventKey(tenantId, seq))!;
      for (const event of byId.get(id)!) {
        const outcome = outcomeOfRepeat(event, stored, receipts.get(id)!);
        // Under a former id there may also be an unrelated event, whose publisher chose that id.
        const isThisEvent = id === event.id || (stored.created_at === null && !(outcome instanceof Problem));
        if (isThisEvent) outcomes.set(event, outcome);
      }
    }
  }
  return outcomes;
}
