import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { DeliveryDetail } from '../api/resources';
import { Time } from '../ui/time';
import { outcomeOf } from '../words/outcomes';
import { counted, formatLatency } from '../words/quantities';
import { NextStep } from './next-step';

interface Answer {
  headline: ReactNode;
  detail: ReactNode;
}

const ARRIVALS = { yes: 'Yes', not_yet: 'Not yet', no: 'No' };

/** The three things that someone opens a delivery to learn. The server's verdict decides them all. */
export function DeliverySummary({ delivery }: { delivery: DeliveryDetail }) {
  const { arrived, cause } = delivery.verdict;
  const secondQuestion = !cause ? 'What was the response?' : arrived === 'yes' ? 'Why not at first?' : 'Why not?';
  const answers = {
    'Did it arrive?': arrival(delivery),
    [secondQuestion]: outcome(delivery),
    'What happens next?': next(delivery),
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

function arrival({ verdict, status, attempt_count, ended_at }: DeliveryDetail): Answer {
  const { arrived, arrived_at, replay_id } = verdict;
  const attempts = counted(attempt_count, 'attempt');
  const replay = replay_id && <Link href={`/deliveries/${replay_id}`}>a replay</Link>;
  let detail: ReactNode = `${attempts} so far.`;
  if (arrived_at) {
    const how = status === 'cancelled' ? ', by a call that was already open when it was cancelled' : '';
    detail = (
      <>
        It arrived on <Time at={arrived_at} />
        {replay ? <>, by {replay}</> : how || (attempt_count > 1 && `, after ${attempts}`)}.
      </>
    );
  } else if (ended_at) {
    detail = (
      <>
        This delivery ended on <Time at={ended_at} />
        {attempt_count > 0 && `, after ${attempts}`}
        {replay && <>, but {replay} is under way</>}.
      </>
    );
  }
  return { headline: ARRIVALS[arrived], detail };
}

function outcome(delivery: DeliveryDetail): Answer {
  const { cause, next: step } = delivery.verdict;
  if (!cause) {
    const call = delivery.attempts.findLast(({ error_class }) => error_class === null) ?? delivery;
    return { headline: outcomeOf(call), detail: `It came in ${formatLatency(call.duration_ms)}.` };
  }
  if (cause.code === 'cancelled') return { headline: 'Cancelled', detail: cause.detail };
  if (cause.code === 'not_tried') {
    return {
      headline: step.step === 'response' ? 'It is not acknowledged yet' : 'It has not been sent',
      detail: cause.detail,
    };
  }
  return { headline: outcomeOf(delivery), detail: [cause.detail, cause.advice].filter(Boolean).join(' ') };
}

function next(delivery: DeliveryDetail): Answer {
  const { step, detail, attempts_left, gives_up_at } = delivery.verdict.next;
  const headline = <NextStep delivery={delivery} />;
  if (!gives_up_at || step === 'fail') return { headline, detail };
  const end = <Time at={gives_up_at} />;
  return {
    headline,
    detail:
      step === 'retry' ? (
        <>
          {counted(attempts_left!, 'attempt')} left, the last around {end}.
        </>
      ) : (
        <>
          {detail} If that has not happened by {end}, it ends undelivered.
        </>
      ),
  };
}
