import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import { bodyOf, api, byId } from '../api/client';
import type { Recovery } from '../api/resources';
import { ActionButton } from '../forms/action-button';
import { useCaller } from '../session/caller';
import type { Tone } from '../ui/badge';
import { Meter } from '../ui/meter';
import { Card } from '../ui/page';
import { Loaded } from '../ui/states';
import { RelativeTime } from '../ui/time';

const REFRESH_MS = 1_000;

const isMoving = ({ status, pending }: Recovery) => status === 'running' || pending > 0;

/** The API's `completed` says only that everything is queued, so the label goes by what has arrived. */
function lookOf(recovery: Recovery): { label: string; tone: Tone } {
  const { status, waiting_for, replayed, retried, arrived, pending, retrying, untracked } = recovery;
  if (status === 'cancelled') return { label: 'Cancelled', tone: 'neutral' };
  if (waiting_for === 'endpoint' || waiting_for === 'circuit') return { label: 'Waiting', tone: 'warning' };
  if (status === 'running' || pending > retrying) return { label: 'Running', tone: 'info' };
  if (pending > 0) return { label: 'Still retrying', tone: 'warning' };
  if (arrived + untracked < replayed + retried)
    return { label: arrived > 0 ? 'Some did not arrive' : 'None arrived', tone: 'danger' };
  return arrived > 0 && untracked === 0
    ? { label: 'All arrived', tone: 'success' }
    : { label: 'Finished', tone: 'neutral' };
}

/** An endpoint's last few recoveries; nothing when it has had none. */
export function RecentRecoveries({ endpointId }: { endpointId: string }) {
  const recoveries = useQuery({
    queryKey: ['recoveries', endpointId],
    queryFn: async () => {
      const params = { path: { id: endpointId }, query: { limit: 3 } };
      return (await bodyOf(api.GET('/v1/webhook-endpoints/{id}/recoveries', { params }))).data;
    },
    refetchInterval: ({ state }) => !!state.data?.some(isMoving) && REFRESH_MS,
  }).data;
  if (!recoveries?.length) return null;
  return (
    <Card title="Recoveries" actions={<Link href={`/recoveries?endpoint_id=${endpointId}`}>All</Link>}>
      <div className="stack">
        {recoveries.map((recovery) => (
          <Progress key={recovery.id} recovery={recovery} />
        ))}
      </div>
    </Card>
  );
}

export function useRecovery(id: string) {
  return useQuery({
    queryKey: ['recovery', id],
    queryFn: () => bodyOf(api.GET('/v1/recoveries/{id}', byId(id))),
    refetchInterval: ({ state }) => !!state.data && isMoving(state.data) && REFRESH_MS,
  });
}

export function WatchedRecovery({ id }: { id: string }) {
  return <Loaded query={useRecovery(id)}>{(recovery) => <Progress recovery={recovery} />}</Loaded>;
}

/** The bar shows the share that has arrived. */
export function Progress({ recovery }: { recovery: Recovery }) {
  const { id, status, summary, total, replayed, retried, arrived, created_at } = recovery;
  const { mayWrite } = useCaller();
  const { label, tone } = lookOf(recovery);
  const toSend = (status === 'completed' ? replayed : total) + retried;
  return (
    <div className="gauge">
      <div className="spread">
        <span>
          <strong role="status">{label}</strong>{' '}
          <span className="muted">
            · started <RelativeTime at={created_at} />
          </span>
        </span>
        {status === 'running' && mayWrite && (
          <ActionButton
            look="small"
            run={() => bodyOf(api.DELETE('/v1/recoveries/{id}', byId(id)))}
            doneMessage="The recovery has stopped"
          >
            Cancel recovery
          </ActionButton>
        )}
      </div>
      <Meter label="Arrived" share={arrived / (toSend || 1)} tone={tone} />
      {summary}
    </div>
  );
}
