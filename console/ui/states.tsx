import type { ReactNode } from 'react';
import { statusOf } from '../api/client';
import { Notice } from './notice';

interface Reading<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch: () => unknown;
}

/**
 * Shows a query's data once there is some. When reading it again fails, the old data stays under a warning, unless the
 * thing is gone.
 */
export function Loaded<Data>(props: {
  query: Reading<Data>;
  quietWhenStale?: boolean;
  children: (data: Data) => ReactNode;
}) {
  const { data, error, refetch } = props.query;
  if (error && statusOf(error) === 404) return <Empty title="Not found">{error.message}</Empty>;
  if (data === undefined && !error) return <Loading />;

  const tryAgain = (
    <button type="button" className="button" onClick={() => refetch()}>
      Try again
    </button>
  );
  const isStale = data !== undefined;
  return (
    <>
      {error && !(isStale && props.quietWhenStale) && (
        <div role="alert" className="load-failure">
          <Notice
            tone={isStale ? 'warning' : 'danger'}
            title={isStale ? 'This may be out of date' : 'This could not be loaded'}
            actions={tryAgain}
          >
            <p>{error.message}</p>
          </Notice>
        </div>
      )}
      {isStale && props.children(data)}
    </>
  );
}

function Loading() {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}
