import { keepPreviousData, queryOptions } from '@tanstack/react-query';
import { answerOf, api, byId } from './client';
import type { QueryOf } from './resources';

/** How often a page reads again what moves by itself. */
export const LIVE_MS = 3_000;
/** How long names and definitions, which seldom change, are trusted. */
export const SETTLED_MS = 60_000;
/** The most that one page of a list can hold. */
const FULL_PAGE = { params: { query: { limit: 250 } } };

export const endpointQuery = (id: string) =>
  queryOptions({
    queryKey: ['endpoint', id],
    queryFn: () => answerOf(api.GET('/v1/webhook-endpoints/{id}', byId(id))),
  });

export const statsQuery = (query: QueryOf<'/v1/stats'>) =>
  queryOptions({
    queryKey: ['stats', query],
    queryFn: () => answerOf(api.GET('/v1/stats', { params: { query } })),
    placeholderData: keepPreviousData,
    refetchInterval: 2 * LIVE_MS,
  });

export const tenantsQuery = queryOptions({
  queryKey: ['tenant-choices'],
  queryFn: () => answerOf(api.GET('/v1/tenants', FULL_PAGE)),
  staleTime: SETTLED_MS,
});

export const policiesQuery = queryOptions({
  queryKey: ['policies'],
  queryFn: async () => (await answerOf(api.GET('/v1/policies'))).data,
  staleTime: SETTLED_MS,
});

export const eventTypesQuery = queryOptions({
  queryKey: ['event-types'],
  queryFn: async () => (await answerOf(api.GET('/v1/event-types'))).data,
  staleTime: SETTLED_MS,
});
