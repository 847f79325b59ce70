import { useQuery } from '@tanstack/react-query';
import { statsQuery } from '../api/queries';
import { Notice } from '../ui/notice';
import { Time } from '../ui/time';

/** Tells the operator, on every page, that the fault is on our side. The API tells no customer. */
export function OwnTrouble() {
  const trouble = useQuery(statsQuery({ range: '1h' })).data?.own_trouble;
  if (!trouble) return null;
  return (
    <div role="alert">
      <Notice
        tone="danger"
        title={
          <>
            Hookline has had trouble sending since <Time at={trouble.since} />
          </>
        }
      >
        <p>
          {trouble.message} Deliveries wait, and no attempt is used and no endpoint disabled for it.{' '}
          <code>hookline doctor</code> may tell more.
        </p>
      </Notice>
    </div>
  );
}
