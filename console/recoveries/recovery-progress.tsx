import { useQuery } from '@tanstack/react-query';
import { answerOf, api, byId } from '../api/client';
import type { Recovery } from '../api/resources';
import { useCaller } from '../session/caller';
import { ActionButton } from '../ui/action-button';
import { Meter } from '../ui/meter';
import { Card } from '../ui/page';
import { Loaded } from '../ui/states';
import { RelativeTime } from '../ui/time';
import { counted, formatCount } from '../words/quantities';

const RUNNING_REFRESH_MS = 1_000;
const LOOKS = {
  running: { label: 'Running', tone: 'info' },
  completed: { label: 'Completed', tone: 'success' },
  cancelled: { label: 'Cancelled', tone: 'neutral' },
} as const;

/** An endpoint's last few recoveries; nothing when it has had none. */
export function RecentRecoveries({ endpointId }: { endpointId: string }) {
  const recoveries = useQuery({
    queryKey: ['recoveries', endpointId],
    queryFn: async () => {
      const params = { path: { id: endpointId }, query: { limit: 3 } };
      return (await answerOf(api.GET('/v1/webhook-endpoints/{id}/recoveries', { params }))).data;
    },
    refetchInterval: ({ state }) => !!state.data?.some(({ status }) => status === 'running') && RUNNING_REFRESH_MS,
  }).data;
  if (!recoveries?.length) return null;
  return (
    <Card title="Recoveries">
      <div className="stack">
        {recoveries.map((recovery) => (
          <Progress key={recovery.id} recovery={recovery} />
        ))}
      </div>
    </Card>
  );
}

export function WatchedRecovery({ id }: { id: string }) {
  const query = useQuery({
    queryKey: ['recovery', id],
    queryFn: () => answerOf(api.GET('/v1/recoveries/{id}', byId(id))),
    refetchInterval: ({ state }) => state.data?.status === 'running' && RUNNING_REFRESH_MS,
  });
  return <Loaded query={query}>{(recovery) => <Progress recovery={recovery} />}</Loaded>;
}

function Progress({ recovery: { id, status, replayed, total, created_at } }: { recovery: Recovery }) {
  const { mayWrite } = useCaller();
  const { label, tone } = LOOKS[status];
  const words = `${formatCount(replayed)} of ${counted(total, 'event')} replayed`;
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
            run={() => answerOf(api.DELETE('/v1/recoveries/{id}', byId(id)))}
            doneMessage="Recovery cancelled"
          >
            Cancel recovery
          </ActionButton>
        )}
      </div>
      <Meter label={words} share={status === 'completed' ? 1 : replayed / (total || 1)} tone={tone} />
      {words}
    </div>
  );
}
