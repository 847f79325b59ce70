import type { Exchange } from '../../domain/delivery/outcome';
import type { Delivery } from '../../domain/delivery/delivery';
import { bodyOf } from '../../domain/event/event';
import { classify } from '../../domain/delivery/retry';
import type { Message } from '../../domain/endpoint/receiver';
import type { Destination } from '../../destinations/destination';
import { batched } from '../../store/batched';
import { eventsOf } from '../../store/queries/events/events';
import type { Store } from '../../store/store';
import type { Call, Log } from '../ports';
import { createOpenCallCounter } from '../../dispatch/rate-count';

/** Never fails. Null means that no call was made, which is no fault of the receiver's. */
export type MakeCall = (call: Call) => Promise<Exchange | null>;

const LEAST_TIME_TO_RECORD_MS = 2000;

export function createMakeCall({
  store,
  destination,
  log,
}: {
  store: Store;
  destination: Destination;
  log: Log;
}): MakeCall {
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
      const exchange = await destination.send(endpoint.receiver, {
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
      const { outcome, response, durationMs: duration_ms } = exchange;
      const response_status = response?.status ?? null;
      const error_class = classify(outcome, rules);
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
