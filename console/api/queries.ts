import { keepPreviousData, queryOptions } from '@tanstack/react-query';
import { bodyOf, api, AS_TEXT, byId, exactBodyOf } from './client';
import type { Endpoint, EventType, Page, QueryOf } from './resources';

/** How often a page reads again what moves by itself. */
export const LIVE_MS = 3_000;
/** How long names and definitions, which seldom change, are trusted. */
export const SETTLED_MS = 60_000;
/** The most that one page of a list can hold. */
const FULL_PAGE = 250;

export const endpointQuery = (id: string) =>
  queryOptions({
    queryKey: ['endpoint', id],
    queryFn: () => exactBodyOf<Endpoint>(api.GET('/v1/webhook-endpoints/{id}', { ...byId(id), ...AS_TEXT })),
  });

export type StatsFilter = Omit<QueryOf<'/v1/stats'>, 'time_zone'>;

/** Counts over time, by the reader's own days and hours. */
export function readStats(filter: StatsFilter) {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  // Chromium's name for a zone that it could not identify.
  const time_zone = timeZone === 'Etc/Unknown' ? undefined : timeZone;
  return bodyOf(api.GET('/v1/stats', { params: { query: { ...filter, time_zone } } }));
}

export const statsQuery = (filter: StatsFilter) =>
  queryOptions({
    queryKey: ['stats', filter],
    queryFn: () => readStats(filter),
    placeholderData: keepPreviousData,
    refetchInterval: filter.range === '30d' ? SETTLED_MS : 2 * LIVE_MS,
  });

export const tenantsQuery = queryOptions({
  queryKey: ['tenant-choices'],
  queryFn: () => bodyOf(api.GET('/v1/tenants', { params: { query: { limit: FULL_PAGE } } })),
  staleTime: SETTLED_MS,
});

export const policiesQuery = queryOptions({
  queryKey: ['policies'],
  queryFn: () => everyRow((query) => bodyOf(api.GET('/v1/policies', { params: { query } }))),
  staleTime: SETTLED_MS,
});

export const eventTypesQuery = queryOptions({
  queryKey: ['event-types'],
  queryFn: () =>
    everyRow((query) => exactBodyOf<Page<EventType>>(api.GET('/v1/event-types', { params: { query }, ...AS_TEXT }))),
  staleTime: SETTLED_MS,
});

export async function everyRow<Row>(readPage: (query: { limit: number; cursor?: string }) => Promise<Page<Row>>) {
  let page = await readPage({ limit: FULL_PAGE });
  const rows = [...page.data];
  while (page.next_cursor) {
    page = await readPage({ limit: FULL_PAGE, cursor: page.next_cursor });
    rows.push(...page.data);
  }
  return rows;
}
