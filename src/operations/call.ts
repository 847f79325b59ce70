import type { Exchange } from '../domain/answer';
import type { Delivery } from '../domain/delivery';
import { bodyOf } from '../domain/event';
import { classify } from '../domain/outcome';
import type { Message } from '../domain/receiver';
import type { Caller } from '../outbound/caller';
import { batched } from '../store/batched';
import { eventsOf } from '../store/events';
import type { Store } from '../store/store';
import type { Call, Log } from './ports';
import { createOpenCallCounter } from './rate-count';

/** Never fails. Null means that no call was made, which is no fault of the receiver's. */
export type MakeCall = (call: Call) => Promise<Exchange | null>;

const LEAST_TIME_TO_RECORD_MS = 2000;

export function createMakeCall({ store, caller, log }: { store: Store; caller: Caller; log: Log }): MakeCall {
  const readEvent = batched((deliveries: Delivery[]) => eventsOf(store.db, deliveries), { maxWeight: 512 });
  const countingOpen = createOpenCallCounter(store);

  async function make({ delivery, endpoint, event: inHand, rules, wire }: Call, onSent: Message['onSent']) {
    const { id: delivery_id, tenant_id, endpoint_id, event_id } = delivery;
    const attempt = delivery.attempt_count + 1;
    try {
      const event = inHand ?? (await readEvent(delivery));
      // Erased since the claim, which has cancelled the delivery.
      if (!event?.data) return null;
      if (Date.now() + rules.timeout > delivery.due_at! - LEAST_TIME_TO_RECORD_MS) {
        throw new Error('The claim took so long to commit that the call could outlast its lease');
      }
      const exchange = await caller.call(endpoint.receiver, {
        wire,
        eventId: event_id,
        body: bodyOf(event, event.data, delivery.envelope === 1),
        attemptNumber: attempt,
        retryReason: delivery.retry_reason,
        traceparent: event.traceparent,
        connectTimeoutMs: rules.connect_timeout,
        timeoutMs: rules.timeout,
        onSent,
      });
      const { answer, durationMs: duration_ms } = exchange;
      const response_status = answer.kind === 'response' ? answer.status : null;
      const error_class = classify(answer, rules);
      log.info(
        { delivery_id, tenant_id, endpoint_id, event_id, attempt, response_status, error_class, duration_ms },
        'attempt',
      );
      return exchange;
    } catch (error) {
      log.warn({ delivery_id, cause: (error as Error).message }, 'A call could not be made; it uses no attempt');
      return null;
    }
  }

  return (call) => countingOpen(call, (onSent) => make(call, onSent));
}
