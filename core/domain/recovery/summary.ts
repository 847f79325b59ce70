import { type Obstacle, pendingOf, type Recovery } from './recovery';

const figure = (count: number) => count.toLocaleString('en-US');
const counted = (count: number, one: string, many = `${one}s`) => `${figure(count)} ${count === 1 ? one : many}`;

const WAITS: Record<Obstacle, string> = {
  endpoint: 'It goes on when the endpoint is resumed.',
  circuit: 'It goes on when the receiver accepts a delivery.',
  turn: 'It goes on when its last batch has had its turn.',
};

function describeSent({ select, total, replayed, retried }: Recovery): string {
  const verb = select === 'never_sent' ? 'sent' : 'replayed';
  const events = total > 0 && `${figure(replayed)} of ${counted(total, 'event')} ${verb}`;
  const retries = retried > 0 && `${counted(retried, 'pending delivery', 'pending deliveries')} retried`;
  return [events, retries].filter(Boolean).join(' and ');
}

function describeOutcomes(recovery: Recovery): string {
  const { arrived, failed, cancelled, retrying, untracked } = recovery;
  const others = {
    failed,
    cancelled,
    'waiting to retry': retrying,
    'queued or being sent': pendingOf(recovery) - retrying,
    'sent before outcomes were counted': untracked,
  };
  const shown = Object.entries(others).filter(([, count]) => count > 0);
  if (untracked < recovery.replayed + recovery.retried) shown.unshift(['arrived', arrived]);
  return shown.map(([words, count]) => `${figure(count)} ${words}`).join(', ');
}

/** What a recovery has sent, what came of it and what it waits for, in sentences. It holds none of a user's text. */
export function summarize(recovery: Recovery): string {
  const { status, resumed_endpoints, skipped_endpoints, waiting_for } = recovery;
  const sent = [describeSent(recovery), describeOutcomes(recovery)].filter(Boolean).join(': ');
  const nothing = status === 'completed' && skipped_endpoints === 0 ? 'There was nothing to send' : 'Nothing sent';
  return [
    `${sent || nothing}.`,
    resumed_endpoints > 0 && `${counted(resumed_endpoints, 'endpoint')} resumed.`,
    skipped_endpoints > 0 && `${counted(skipped_endpoints, 'endpoint')} skipped for being paused, disabled or deleted.`,
    waiting_for && WAITS[waiting_for],
  ]
    .filter(Boolean)
    .join(' ');
}
