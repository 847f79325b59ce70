import { useInfiniteQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { LIVE_MS } from './queries';
import type { Page } from './resources';

export type List<Row> = ReturnType<typeof useList<Row>>;

/**
 * Reads a list page by page, and keeps it fresh. It stands still while it is held or shows older pages, so that no
 * row moves away from someone who is about to choose it.
 */
export function useList<Row>(key: unknown[], readPage: (cursor: string | undefined) => Promise<Page<Row>>) {
  const [held, setHeld] = useState(false);
  const isLive = (pageCount = 1) => !held && pageCount === 1;
  const query = useInfiniteQuery({
    queryKey: ['list', ...key],
    queryFn: ({ pageParam }) => readPage(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => ({ rows: pages.flatMap((page) => page.data), pageCount: pages.length }),
    refetchInterval: ({ state }) => isLive(state.data?.pages.length) && LIVE_MS,
    gcTime: 0,
  });
  return { query, live: isLive(query.data?.pageCount), setHeld };
}
