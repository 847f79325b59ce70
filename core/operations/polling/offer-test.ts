import { setTimeout as sleep } from 'node:timers/promises';
import type { Exchange, Outcome } from '../../domain/delivery/outcome';
import { describeDuration } from '../../domain/duration';
import { unacknowledged } from '../../domain/endpoint/pull';
import type { Message } from '../../domain/endpoint/receiver';
import { deleteTest, insertTest, stateOfTest, type TestState } from '../../store/queries/endpoints/polls';
import type { Store } from '../../store/store';
import type { PolledMessage } from './hand-out';

const CHECK_EVERY_MS = 100;

function outcomeOf(state: TestState | undefined, timeoutMs: number): Outcome {
  if (state === 'acknowledged') return { kind: 'acknowledged' };
  if (state === 'fetched') return unacknowledged(timeoutMs);
  const message = `No consumer fetched it within ${describeDuration(timeoutMs)}. Start one, and test again.`;
  return { kind: 'failed', errorClass: 'not_fetched', message, retryReason: 'timeout', retryAfterMs: null };
}

/**
 * Offers a test message to a pulled endpoint's consumers, ahead of its backlog and in any process, and waits for its
 * acknowledgement as a test of any other endpoint waits for a response. `signed` is what its destination made of it.
 */
export async function offerTest(
  { db, clock }: Store,
  endpoint_id: string,
  {
    deliveryId: id,
    eventId,
    eventType,
    timeoutMs,
  }: Pick<Message, 'deliveryId' | 'eventId' | 'eventType' | 'timeoutMs'>,
  signed: Exchange,
): Promise<Exchange> {
  const startedAt = clock.now();
  const expires_at = startedAt + timeoutMs;
  const labels = { delivery_id: id, event_id: eventId, event_type: eventType, attempt: 1 };
  const message: PolledMessage = { ...labels, ...signed.toFetch!, ack_by: expires_at };
  await db.transaction(async (tx) => insertTest(tx, { id, endpoint_id, message: JSON.stringify(message), expires_at }));

  let state: TestState | undefined;
  for (const until = performance.now() + timeoutMs; state !== 'acknowledged' && performance.now() < until;) {
    await sleep(CHECK_EVERY_MS);
    state = await stateOfTest(db, id);
  }
  await db.transaction(async (tx) => deleteTest(tx, id));
  return { ...signed, outcome: outcomeOf(state, timeoutMs), startedAt, durationMs: clock.now() - startedAt };
}
