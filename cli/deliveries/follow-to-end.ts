import { setTimeout as sleep } from 'node:timers/promises';
import type { Hookline } from '../../client';
import { EXIT } from '../terminal/command-error';
import { describeAttempt, describeState } from './delivery-words';
import { type OutputOptions, print, remark, shortTime, show } from '../terminal/output';

const FIRST_POLL_MS = 50;
const LONGEST_POLL_MS = 1000;

/** Prints a delivery's attempts as they are made, then its end, and sets a failing exit code unless it arrived. */
export async function followToEnd(hookline: Hookline, id: string, options: OutputOptions): Promise<void> {
  let printed = 0;
  let toldOfHold = false;
  for (let pollMs = FIRST_POLL_MS; ; pollMs = Math.min(2 * pollMs, LONGEST_POLL_MS)) {
    const delivery = await hookline.deliveries.get(id);
    const attempts = options.json ? [] : delivery.attempts.slice(printed);
    for (const attempt of attempts) {
      print(
        `${shortTime(attempt.started_at)}  ${id}  ${attempt.probe ? 'probe' : `attempt ${attempt.number}`}: ${describeAttempt(attempt)}`,
      );
    }
    printed += attempts.length;
    if (delivery.status !== 'pending' && delivery.verdict.next.step !== 'response') {
      const arrived = delivery.verdict.arrived === 'yes';
      show(options, delivery, () => print(`${id}: ${describeState(delivery)}`, arrived ? 'green' : 'red'));
      if (!arrived) process.exitCode = EXIT.failed;
      return;
    }
    const isHeld = delivery.waiting_for === 'endpoint' || delivery.waiting_for === 'poll';
    if (attempts.length > 0 || (isHeld && !toldOfHold)) remark(`${id}: ${describeState(delivery)}`);
    toldOfHold = isHeld;
    await sleep(pollMs);
  }
}
