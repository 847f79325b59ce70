import type { DeliveryDetail } from '../api/resources';
import { RelativeTime, Time } from '../ui/time';
import { outcomeOf } from '../words/outcomes';
import { counted, formatLatency } from '../words/quantities';

const UPCOMING_SHOWN = 3;

/** The attempts made, of which one is chosen, and then those still to come. */
export function AttemptTimeline(props: {
  delivery: DeliveryDetail;
  chosenIndex: number;
  onChoose: (index: number) => void;
}) {
  const { attempts, upcoming, status, verdict } = props.delivery;
  const { step, summary, attempts_left } = verdict.next;
  // While it waits for anything but the clock, nobody knows when the attempts will be.
  const scheduled = step === 'retry' ? upcoming : [];
  const unshownCount = step === 'retry' ? attempts_left! - UPCOMING_SHOWN : 0;
  if (attempts.length === 0 && status !== 'pending' && step !== 'response')
    return <p className="muted">No call was made.</p>;

  return (
    <ol className="timeline">
      {attempts.map((attempt, index) => (
        <li
          key={index}
          className={attempt.error_class ? (attempt.error_class === 'rate_limited' ? 'warning' : 'danger') : 'success'}
        >
          <button aria-pressed={index === props.chosenIndex} onClick={() => props.onChoose(index)}>
            <strong>{attempt.probe ? 'Probe' : `Attempt ${attempt.number}`}</strong>
            <span>{outcomeOf(attempt)}</span>
            <small>
              <Time at={attempt.started_at} />
            </small>
            <small>{formatLatency(attempt.duration_ms)}</small>
          </button>
        </li>
      ))}
      {(step === 'wait' || step === 'response') && (
        <li className="to-come">
          <div>{summary}</div>
        </li>
      )}
      {scheduled.slice(0, UPCOMING_SHOWN).map(({ number, at }) => (
        <li key={`to-come-${number}`} className="to-come">
          <div>
            <span>Attempt {number}</span>
            <RelativeTime at={at} awaited />
          </div>
        </li>
      ))}
      {unshownCount > 0 && (
        <li className="to-come">
          <div>{counted(unshownCount, 'more attempt')} after that</div>
        </li>
      )}
    </ol>
  );
}
