// Applies an endpoint's filter to stored events, as publishing does to new ones.
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { MAX_EVENT_BYTES, tagsOf } from '../../domain/event/event';
import { type EventHead, eventKey, findEvents } from '../../store/queries/events/events';
import type { Store } from '../../store/store';
import { createFiltering, hasFilter } from '../publishing/filtering';
import type { NewEvent } from '../publishing/new-event';

const applyFilters = createFiltering();

/** As many of the events, from the first, as one step should read the data of. That is always at least one. */
export function withinDataBudget(endpoint: Endpoint, events: EventHead[]): EventHead[] {
  if (!hasFilter(endpoint)) return events;
  let bytes = 0;
  return events.filter((event, at) => (bytes += event.data_bytes ?? 0) <= MAX_EVENT_BYTES || at === 0);
}

export async function passingFilter(store: Store, endpoint: Endpoint, heads: EventHead[]): Promise<EventHead[]> {
  if (!hasFilter(endpoint) || heads.length === 0) return heads;
  const stored = await findEvents(store.db, heads);
  const events = new Map<NewEvent, EventHead>();
  for (const head of heads) {
    const { tenant_id, seq, type, contains_pii } = head;
    const data = stored.get(eventKey(tenant_id, seq))?.data;
    if (!data) continue;
    const labels = { tenant_id, type, contains_pii: contains_pii === 1, tags: tagsOf(head) };
    events.set({ ...labels, data, value: JSON.parse(data), fieldPrefix: '' }, head);
  }
  const { passed } = await applyFilters([...events.keys()], () => [endpoint]);
  return [...events].filter(([event]) => passed.get(event)!.has(endpoint.id)).map(([, head]) => head);
}
