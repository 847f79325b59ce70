// Which endpoints a recovery covers, and what it would send to each. Counting and sending both choose here.
import { type Endpoint, matchesTags, subscribesTo } from '../../domain/endpoint/endpoint';
import { createdAt, tagsOf } from '../../domain/event/event';
import { allows } from '../../domain/event/scopes';
import { timeOfId } from '../../domain/ids';
import { type Criteria, waitsToRetry } from '../../domain/recovery/recovery';
import { listEndpointIds } from '../../store/queries/endpoints/endpoints';
import { type EventHead, findEventHeads } from '../../store/queries/events/events';
import { promisedTo } from '../../store/queries/events/fan-outs';
import {
  type DeliveryCandidate,
  deliveriesTo,
  nextDeliveries,
  nextEvents,
  type Stretch,
} from '../../store/queries/recoveries/candidates';
import type { Store } from '../../store/store';
import { passingFilter, withinDataBudget } from './event-filter';

/** How many deliveries or events one step looks at, over all its endpoints. */
export const ROWS_IN_A_STEP = 1000;

/** Fewer for `never_sent`, which may have to read the data of events. */
export const endpointsInAStep = ({ select }: Criteria) => (select === 'never_sent' ? 10 : 50);

/** `leave` is for a pending delivery that is on its way already. */
export type Choice = { at: number; position: string } & (
  { action: 'replay' | 'retry' | 'leave'; deliveryId: string } | { action: 'send'; event: EventHead }
);

export interface Chosen {
  /** Oldest first. */
  choices: Choice[];
  /** The position to go on from; null at the end of the period. */
  next: string | null;
}

/** The next endpoints that the criteria cover, and the id to go on from, which is null after the last. */
export async function nextEndpoints({ db }: Store, criteria: Criteria, afterId: string) {
  if (criteria.endpoint_id) return { ids: [criteria.endpoint_id], last: null };
  const page = { limit: endpointsInAStep(criteria), after: afterId || undefined };
  const { rows, last } = await listEndpointIds(db, { tenantId: criteria.tenant_id }, page);
  return { ids: rows.map(({ id }) => id), last };
}

export function actionOn({ include_pending, select }: Criteria, row: DeliveryCandidate) {
  if (row.is_selected) return 'replay';
  if (row.status !== 'pending' || !include_pending || select === 'all') return null;
  return waitsToRetry(row) ? 'retry' : 'leave';
}

const hasType = ({ scopes, event_types }: Criteria, type: string) =>
  allows(scopes, type) && (!event_types || allows(event_types, type));

const hasTag = ({ tag }: Criteria, event: EventHead) => tag === null || tagsOf(event).includes(tag);

function choiceOf(criteria: Criteria, row: DeliveryCandidate, position: string): Choice[] {
  const action = actionOn(criteria, row);
  return action ? [{ action, deliveryId: row.id, at: timeOfId(row.id), position }] : [];
}

async function chooseDeliveries({ db }: Store, criteria: Criteria, endpoint: Endpoint, stretch: Stretch) {
  const rows = await nextDeliveries(db, criteria, stretch);
  let wanted = rows.filter((row) => hasType(criteria, row.event_type));
  if (criteria.tag !== null && wanted.length > 0) {
    const events = await findEventHeads(db, endpoint.tenant_id, [...new Set(wanted.map((row) => row.event_id))]);
    const tagged = new Set(events.filter((event) => hasTag(criteria, event)).map((event) => event.id));
    wanted = wanted.filter((row) => tagged.has(row.event_id));
  }
  const choices = wanted.flatMap((row) => choiceOf(criteria, row, row.id));
  return { choices, next: rows[stretch.limit - 1]?.id ?? null };
}

async function chooseEvents(store: Store, criteria: Criteria, endpoint: Endpoint, stretch: Stretch): Promise<Chosen> {
  const page = await nextEvents(store.db, endpoint.tenant_id, criteria, stretch);
  const events = withinDataBudget(endpoint, page);
  const isLast = page.length < stretch.limit && events.length === page.length;
  const next = isLast ? null : String(events.at(-1)!.seq);
  const wanted = events
    .filter((it) => createdAt(it) >= criteria.since && createdAt(it) <= criteria.through)
    .filter((it) => it.data_bytes !== null && hasType(criteria, it.type) && hasTag(criteria, it));
  if (wanted.length === 0) return { choices: [], next };

  // Promised deliveries are read first, so one that is written between the two reads is seen by the second.
  const promised = await promisedTo(store.db, endpoint.tenant_id);
  const promisedIds = new Set(promised.filter(([, to]) => to === endpoint.id).map(([, , eventId]) => eventId));
  const seqs = wanted.map((event) => event.seq);
  const deliveries = new Map((await deliveriesTo(store.db, endpoint, seqs)).map((row) => [row.event_id, row]));
  const unsent = wanted
    .filter(({ id }) => !deliveries.has(id) && !promisedIds.has(id))
    .filter((event) => subscribesTo(endpoint, event.type, event.contains_pii === 1))
    .filter((event) => matchesTags(endpoint, tagsOf(event)));
  const matching = new Set(await passingFilter(store, endpoint, unsent));
  const choices = wanted.flatMap((event): Choice[] => {
    const position = String(event.seq);
    if (deliveries.has(event.id)) return choiceOf(criteria, deliveries.get(event.id)!, position);
    return matching.has(event) ? [{ action: 'send', event, at: createdAt(event), position }] : [];
  });
  return { choices, next };
}

/** Looks at up to `limit` deliveries or events after a position. It takes no lock. */
export function chooseNext(store: Store, criteria: Criteria, endpoint: Endpoint, after: string, limit: number) {
  const choose = criteria.select === 'never_sent' ? chooseEvents : chooseDeliveries;
  return choose(store, criteria, endpoint, { endpointId: endpoint.id, after, limit }) satisfies Promise<Chosen>;
}
