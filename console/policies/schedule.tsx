import type { Policy } from '../api/resources';
import { counted, formatCount, formatSpan } from '../words/quantities';

/** Attempts in a row that follow the same wait. */
interface Run {
  first: number;
  last: number;
  waitMs: number;
  endsAfterMs: number;
}

export function scheduleSummary({ last_attempt: { number, after_ms } }: Policy): string {
  return counted(number, 'attempt') + (after_ms > 0 ? ` over ${formatSpan(after_ms)}` : '');
}

/** When each attempt is made if all fail at once: on one line of time, and wait by wait. */
export function Schedule({ policy }: { policy: Policy }) {
  const runs = runsOf(policy);
  const spanMs = policy.last_attempt.after_ms;
  const longestWaitMs = Math.max(1, ...runs.map((run) => run.waitMs));
  const jitter = policy.retry.jitter > 0 && ` Each wait varies by up to ${Math.round(policy.retry.jitter * 100)}%.`;

  return (
    <div className="stack">
      <p>
        Up to {scheduleSummary(policy)}; then the delivery is {policy.final_status}.{jitter}
      </p>
      {spanMs > 0 && (
        <div className="time-line" aria-hidden>
          <div>
            {policy.schedule.map(({ number, after_ms }) => (
              <span key={number} style={{ left: `${(100 * after_ms) / spanMs}%` }} />
            ))}
            <span
              style={{ left: `${(100 * policy.schedule.at(-1)!.after_ms) / spanMs}%`, right: 0 }}
              className="rest"
            />
          </div>
          <small>First attempt</small>
          <small>{formatSpan(spanMs)} later</small>
        </div>
      )}
      <table className="schedule" aria-label="Schedule">
        <thead>
          <tr>
            <th scope="col">Attempt</th>
            <th scope="col" colSpan={2}>
              Wait before it
            </th>
            <th scope="col" className="end">
              Since the first
            </th>
          </tr>
        </thead>
        <tbody>
          {runs.map(({ first, last, waitMs, endsAfterMs }) => (
            <tr key={first}>
              <td>{first === last ? first : `${first} to ${formatCount(last)}`}</td>
              <td>{first === 1 ? 'None' : formatSpan(waitMs) + (first === last ? '' : ' each')}</td>
              <td className="fill">
                {waitMs > 0 && <span className="bar" style={{ width: `${(100 * waitMs) / longestWaitMs}%` }} />}
              </td>
              <td className="end">{formatSpan(endsAfterMs, 3)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function runsOf({ schedule, last_attempt }: Policy): Run[] {
  const runs: Run[] = [];
  for (const { number, after_ms } of schedule) {
    const run = runs.at(-1);
    const waitMs = after_ms - (run?.endsAfterMs ?? 0);
    if (run && run.first > 1 && run.waitMs === waitMs) Object.assign(run, { last: number, endsAfterMs: after_ms });
    else runs.push({ first: number, last: number, waitMs, endsAfterMs: after_ms });
  }
  // A long schedule is listed only in part, and its last wait repeats to the end.
  Object.assign(runs.at(-1)!, { last: last_attempt.number, endsAfterMs: last_attempt.after_ms });
  return runs;
}
