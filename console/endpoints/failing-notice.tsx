import type { Endpoint } from '../api/resources';
import { Notice } from '../ui/notice';
import { RelativeTime } from '../ui/time';
import { isPolling } from '../words/polling';
import { failuresOf } from '../words/trouble';

/** What is wrong with an active endpoint's receiver, if anything, and what is being done about it. */
export function FailingNotice({ endpoint }: { endpoint: Endpoint }) {
  const { circuit, health, backlog, throttled_until } = endpoint;
  if (circuit.state === 'open') {
    return (
      <Notice
        tone="danger"
        title={
          <>
            The receiver is down: its circuit opened <RelativeTime at={circuit.since!} />
          </>
        }
      >
        <p>
          {circuit.cause} Retries are held, and use no attempt; new events still get their first.{' '}
          {circuit.next_probe_at && (
            <>
              The next probe is <RelativeTime at={circuit.next_probe_at} awaited />.{' '}
            </>
          )}
          Any call that succeeds, a test too, sets the retries going again.
        </p>
      </Notice>
    );
  }
  if (throttled_until) {
    return (
      <Notice tone="warning" title="The receiver asked for a pause, with a 429">
        <p>
          Nothing is sent to it meanwhile, and no attempt is used. The next call is{' '}
          <RelativeTime at={throttled_until} awaited />.
        </p>
      </Notice>
    );
  }
  if (!health.failing_since) return null;
  const outlook = isPolling(endpoint)
    ? 'What is pending is offered to consumers again.'
    : 'What is pending goes on by itself.';
  return (
    <Notice
      tone="warning"
      title={
        <>
          Began to fail <RelativeTime at={health.failing_since} />
        </>
      }
    >
      <p>
        {failuresOf(endpoint)} Open a delivery below to see the cause.{' '}
        {backlog.pending > 0 ? outlook : 'No retry is pending.'}
      </p>
    </Notice>
  );
}
