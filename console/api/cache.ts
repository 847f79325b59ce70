import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { statusOf } from './client';

export const CALLER_KEY = 'caller';

/** A 401 from any call means that the key may have ended: asking who the caller is settles it. */
function recheckCallerOn401(error: Error) {
  if (statusOf(error) === 401) void queryClient.invalidateQueries({ queryKey: [CALLER_KEY] }, { cancelRefetch: false });
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, query) => query.queryKey[0] !== CALLER_KEY && recheckCallerOn401(error),
  }),
  mutationCache: new MutationCache({
    onError: recheckCallerOn401,
    // One change shows in many places (a resume in the list, the counts and the deliveries), so all are read again.
    onSettled: () => void queryClient.invalidateQueries(),
  }),
  defaultOptions: {
    // The server is often on the same machine, so the browser's idea of being offline says nothing about it.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && (statusOf(error) ?? 500) >= 500 },
    mutations: { networkMode: 'always' },
  },
});
