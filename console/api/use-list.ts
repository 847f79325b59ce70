import { useInfiniteQuery, useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { useHistoryEntry } from '../shell/history-entry';
import { LIVE_MS } from './queries';
import type { Page } from './resources';

export type List<Row> = ReturnType<typeof useList<Row>>;

/** How long after leaving a list Back still finds its rows. */
const KEPT_MS = 30 * 60_000;

/**
 * Reads a list page by page, and keeps it fresh. It stands still while it is held or shows older pages, so that no
 * row moves away from someone who is about to choose it.
 */
export function useList<Row>(key: unknown[], readPage: (cursor: string | undefined) => Promise<Page<Row>>) {
  const queryClient = useQueryClient();
  const [held, setHeld] = useState(false);
  const queryKey = ['list', useHistoryEntry(), ...key];
  const isLive = (pageCount = 1) => !held && pageCount === 1;
  const query = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => readPage(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => ({ rows: pages.flatMap((page) => page.data), pageCount: pages.length }),
    refetchInterval: ({ state }) => isLive(state.data?.pages.length) && LIVE_MS,
    refetchOnMount: ({ state }) => isLive(state.data?.pages.length),
    refetchOnWindowFocus: ({ state }) => isLive(state.data?.pages.length),
    gcTime: KEPT_MS,
  });
  const showNewest = () => queryClient.resetQueries({ queryKey, exact: true });
  return { query, live: isLive(query.data?.pageCount), setHeld, showNewest };
}
