// Endpoints' filters are applied before an event's commit and in short slices of time. Tenants write them, and inside
// the shared commit every other publisher would wait for them.
import { chunksOf } from '../../domain/chunks';
import { matchesTags, subscribesTo, type Subscription } from '../../domain/endpoint/endpoint';
import { compileFilter, type Filter, type Selector } from '../../domain/event/filter';
import { mayHaveLongNumber, parseExactJson } from '../../domain/json/exact-json';
import type { NewEvent } from './new-event';
import { TimeSlices } from './time-slices';

/** The result of applying filters to one publisher's events. */
export interface Filtered {
  /** By tenant, the endpoints as they were when their filters were applied. */
  applied: Map<string, Subscription[]>;
  /** For each event, the ids of the endpoints whose filter it passed. */
  passed: Map<NewEvent, Set<string>>;
  /** The ids of the endpoints that had no filter. */
  unfiltered: Set<string>;
}

/** A condition is tested on events of about this size together, between two looks at the clock. */
const GROUP_LENGTH = 64 * 1024;

const selectors = new WeakMap<Filter, Selector>();

function selectorOf(filter: Filter): Selector {
  // The limit on conditions is for new filters; one that is stored must go on working.
  if (!selectors.has(filter)) selectors.set(filter, compileFilter(filter, Infinity));
  return selectors.get(filter)!;
}

/** Whether an endpoint takes an event, its filter aside. */
export const isSubscribed = (to: Subscription, { type, contains_pii = false, tags = [] }: NewEvent) =>
  subscribesTo(to, type, contains_pii) && matchesTags(to, tags);

export const hasFilter = ({ settings }: Subscription) => settings.filter !== null;

/** An endpoint that has gained its filter since the filters were applied is still taken to have none. */
export const passesFilter = ({ passed, unfiltered }: Filtered, to: Subscription, event: NewEvent) =>
  !hasFilter(to) || unfiltered.has(to.id) || passed.get(event)?.has(to.id) === true;

export function byTenant(events: NewEvent[]): Map<string, NewEvent[]> {
  const groups = new Map<string, NewEvent[]>();
  for (const event of events) {
    if (!groups.has(event.tenant_id)) groups.set(event.tenant_id, []);
    groups.get(event.tenant_id)!.push(event);
  }
  return groups;
}

function* applyFilters(endpoints: Subscription[], events: NewEvent[], passed: Filtered['passed']): Generator<void> {
  for (const group of chunksOf(events, ({ data }) => data.length, GROUP_LENGTH)) {
    const rounded = group.map((event) => ({ event, value: event.value }));
    const exact = group.map((event) => ({
      event,
      value: mayHaveLongNumber(event.data) ? parseExactJson(event.data) : event.value,
    }));
    for (const event of group) passed.set(event, new Set());
    for (const to of endpoints) {
      yield;
      const subjects = (to.settings.rounded_filter ? rounded : exact).filter(({ event }) => isSubscribed(to, event));
      if (subjects.length === 0) continue;
      for (const { event } of yield* selectorOf(to.settings.filter!)(subjects)) passed.get(event)!.add(to.id);
    }
  }
}

/** Gives the function that applies filters, given a way to find each tenant's endpoints as far as they are known. */
export function createFiltering() {
  const slices = new TimeSlices();
  return async (events: NewEvent[], endpointsOf: (tenantId: string) => Subscription[] | undefined) => {
    const filtered: Filtered = { applied: new Map(), passed: new Map(), unfiltered: new Set() };
    const runs: Promise<void>[] = [];
    for (const [tenantId, its] of byTenant(events)) {
      const endpoints = endpointsOf(tenantId);
      if (endpoints) filtered.applied.set(tenantId, endpoints);
      for (const to of endpoints ?? []) if (!hasFilter(to)) filtered.unfiltered.add(to.id);
      if (!endpoints?.some(hasFilter)) continue;
      runs.push(slices.run(tenantId, applyFilters(endpoints.filter(hasFilter), its, filtered.passed)));
    }
    if (runs.length > 0) await Promise.all(runs);
    return filtered;
  };
}
