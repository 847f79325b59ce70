import { useEffect, useRef, type ReactNode } from 'react';
import type { List } from '../api/use-list';
import { Loaded } from '../ui/states';
import { timeOfDay } from '../ui/time';

/** The rows of a live list, which holds still while the pointer or the keyboard is in it, and says so. */
export function LiveList<Row>({ list, children }: { list: List<Row>; children: (rows: Row[]) => ReactNode }) {
  const { query, setHeld } = list;
  const element = useRef<HTMLDivElement>(null);
  const hasPointer = useRef(false);
  const updateHold = () => setHeld(hasPointer.current || !!element.current?.querySelector(':focus-visible'));
  function notePointer(isInside: boolean) {
    hasPointer.current = isInside;
    updateHold();
  }
  // No event tells of the focus being lost when its row is removed.
  useEffect(updateHold);

  return (
    <div
      ref={element}
      onPointerMove={() => notePointer(true)}
      onPointerLeave={() => notePointer(false)}
      onFocus={updateHold}
      onBlur={updateHold}
    >
      <Loaded query={query}>{({ rows }) => children(rows)}</Loaded>
      {query.data && <Footer list={list} pageCount={query.data.pageCount} />}
    </div>
  );
}

function Footer<Row>({ list: { query, live, showNewest }, pageCount }: { list: List<Row>; pageCount: number }) {
  const isFresh = live && !query.error;
  return (
    <div className={isFresh ? 'list-footer' : 'list-footer held'}>
      <span className={isFresh ? 'live-mark on' : 'live-mark'}>
        {isFresh ? 'Live' : `Not updating since ${timeOfDay.format(query.dataUpdatedAt)}`}
      </span>
      {pageCount > 1 && (
        <button className="text-button" onClick={showNewest}>
          Show newest
        </button>
      )}
      {query.hasNextPage && (
        <button className="text-button" disabled={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          Show older
        </button>
      )}
    </div>
  );
}
