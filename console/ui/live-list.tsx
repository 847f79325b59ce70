import type { ReactNode } from 'react';
import type { List } from '../api/use-list';
import { Loaded } from './states';

/** The rows of a live list, which holds still while the pointer or the keyboard is in it. */
export function LiveList<Row>({ list, children }: { list: List<Row>; children: (rows: Row[]) => ReactNode }) {
  const { query, setHeld } = list;
  return (
    <div
      onPointerMove={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
    >
      <Loaded query={query}>{({ rows }) => children(rows)}</Loaded>
      {query.hasNextPage && (
        <button className="show-more" disabled={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          Show older
        </button>
      )}
    </div>
  );
}

export function LiveMark({ live }: { live: boolean }) {
  return <span className={live ? 'live-mark on' : 'live-mark'}>{live ? 'Live' : 'Held'}</span>;
}
