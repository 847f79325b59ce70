import type { ReactNode } from 'react';
import type { DeliveryDetail } from '../api/resources';
import { RelativeTime, Time } from '../ui/time';
import { CAUSES, outcomeOf, WAITS } from '../words/outcomes';
import { counted, formatLatency } from '../words/quantities';

interface Answer {
  headline: ReactNode;
  detail: ReactNode;
}

/** The three things that someone opens a delivery to learn. */
export function DeliverySummary({ delivery }: { delivery: DeliveryDetail }) {
  const answers = {
    'Did it arrive?': arrival(delivery),
    [delivery.status === 'delivered' ? 'What was the answer?' : 'Why not?']: cause(delivery),
    'What happens next?': outlook(delivery),
  };
  return (
    <dl className="card flush answers">
      {Object.entries(answers).map(([question, { headline, detail }]) => (
        <div key={question}>
          <dt>{question}</dt>
          <dd className="headline">{headline}</dd>
          <dd className="muted">{detail}</dd>
        </div>
      ))}
    </dl>
  );
}

function arrival({ status, attempt_count, ended_at }: DeliveryDetail): Answer {
  const attempts = counted(attempt_count, 'attempt');
  if (!ended_at) return { headline: 'Not yet', detail: `${attempts} so far.` };
  return {
    headline: status === 'delivered' ? 'Yes' : 'No',
    detail: (
      <>
        {status === 'delivered' ? 'It arrived' : 'It ended'} on <Time at={ended_at} />
        {attempt_count > 0 && `, after ${attempts}`}.
      </>
    ),
  };
}

function cause(delivery: DeliveryDetail): Answer {
  const { status, error_class, error_message, waiting_for, duration_ms } = delivery;
  if (status === 'delivered')
    return { headline: outcomeOf(delivery), detail: `It came in ${formatLatency(duration_ms)}.` };
  if (status === 'cancelled') return { headline: 'It was cancelled', detail: error_message };
  if (error_class) return { headline: outcomeOf(delivery), detail: CAUSES[error_class].advice };
  return { headline: waiting_for ? WAITS[waiting_for].label : 'It is being sent', detail: 'Nothing has failed.' };
}

function outlook({ status, waiting_for, next_attempt_at, upcoming, request_body }: DeliveryDetail): Answer {
  if (status === 'delivered') return { headline: 'Nothing', detail: 'The receiver has acknowledged it.' };
  if (status !== 'pending') {
    const detail = request_body !== null && 'Replay sends the same event again, with a full schedule of its own.';
    const ranOut = status === 'dead' || status === 'exhausted';
    return { headline: ranOut ? 'No retries are left' : 'No more attempts', detail };
  }
  if (waiting_for === 'retry' && next_attempt_at) {
    const last = upcoming.at(-1);
    return {
      headline: (
        <>
          Retry <RelativeTime at={next_attempt_at} awaited />
        </>
      ),
      detail: last && (
        <>
          {counted(upcoming.length, 'attempt')} left, the last around <Time at={last.at} />.
        </>
      ),
    };
  }
  if (waiting_for) return { headline: 'It waits, and uses no attempt', detail: WAITS[waiting_for].reason };
  return { headline: 'An answer is awaited', detail: 'The request is on its way.' };
}
