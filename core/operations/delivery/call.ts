import { LRUCache } from 'lru-cache';
import type { Destination } from '../../destinations/destination';
import { createOpenCallCounter } from '../../dispatch/rate-count';
import type { Call } from '../../dispatch/released';
import type { Delivery } from '../../domain/delivery/delivery';
import type { Exchange } from '../../domain/delivery/outcome';
import { OwnTrouble } from '../../domain/delivery/own-trouble';
import { classify } from '../../domain/delivery/retry';
import type { Trouble } from '../../domain/downtime';
import type { Message } from '../../domain/endpoint/receiver';
import { activeScriptOf, type NoRequest } from '../../domain/transform/transform';
import { bodyOf } from '../../domain/event/event';
import { batched } from '../../store/batched';
import { eventsOf } from '../../store/queries/events/events';
import type { Store } from '../../store/store';
import type { Log } from '../ports';
import { sendTransformed } from '../transformations/send-transformed';
import type { TroubleWatch } from './trouble-watch';

export interface CallResult {
  /** Null if no call was made. */
  exchange: Exchange | null;
  /** Set if our own trouble kept the call from being made, or made it fail. The receiver is then not charged. */
  trouble: Trouble | null;
  /** Set if no call was made because the endpoint's script gave no request. */
  noRequest?: NoRequest;
}

export interface CallOptions {
  store: Store;
  destination: Destination;
  troubles: Pick<TroubleWatch, 'report' | 'troubleBehind'>;
  log: Log;
}

const LEAST_TIME_TO_RECORD_MS = 2000;
/** How many endpoints that cannot be connected to are remembered, and for how long. */
const UNREACHABLE = { max: 10_000, ttl: 10_000 };

const fitsLease = ({ delivery, rules }: Call, now: number) =>
  now + rules.timeout <= delivery.deadline_at! - LEAST_TIME_TO_RECORD_MS;

/** Whether the receiver would be charged with a call that never connected. */
function didNotConnect({ exchange, trouble }: CallResult): boolean {
  if (trouble || exchange?.outcome.kind !== 'failed') return false;
  return exchange.outcome.errorClass === 'dns' || exchange.outcome.errorClass === 'connect_failed';
}

export function logAttempt(
  log: Log,
  { delivery, rules, isProbe }: Call,
  { outcome, response, durationMs }: Exchange,
): void {
  const fields = {
    delivery_id: delivery.id,
    tenant_id: delivery.tenant_id,
    endpoint_id: delivery.endpoint_id,
    event_id: delivery.event_id,
    attempt: delivery.attempt_count + 1,
    response_status: response?.status ?? null,
    error_class: classify(outcome, rules),
    duration_ms: durationMs,
  };
  log.info(fields, isProbe ? 'probe' : 'attempt');
}

/** Gives the function that makes a claimed call. It never fails. */
export function createMakeCall({
  store,
  destination,
  troubles,
  log,
}: CallOptions): (call: Call) => Promise<CallResult> {
  const readEvent = batched((deliveries: Delivery[]) => eventsOf(store.db, deliveries), { maxWeight: 512 });
  const countingOpen = createOpenCallCounter(store);
  const unreachable = new LRUCache<string, true>(UNREACHABLE);

  async function send(call: Call, onSent: Message['onSent']): Promise<Exchange | NoRequest | null> {
    const { delivery, endpoint, event: inHand, rules, wire } = call;
    const event = inHand ?? (await readEvent(delivery));
    // Erased since the claim, which has cancelled the delivery.
    if (!event?.data) return null;
    if (!fitsLease(call, store.clock.now())) {
      throw new Error('The claim took so long to commit that the call could outlast its lease.');
    }
    const message: Message = {
      wire,
      eventId: event.id,
      eventType: event.type,
      deliveryId: delivery.id,
      orderingKey: delivery.ordering_key ?? event.ordering_key,
      body: bodyOf(event, event.data, delivery.envelope === 1),
      mediaType: delivery.envelope ? null : event.raw_media_type,
      attemptNumber: delivery.attempt_count + 1,
      retryReason: delivery.retry_reason,
      traceparent: event.traceparent,
      tracestate: event.tracestate,
      connectTimeoutMs: rules.connect_timeout,
      timeoutMs: rules.timeout,
      onSent,
    };
    if (activeScriptOf(endpoint.receiver) === null) return destination.send(endpoint.receiver, message);
    return sendTransformed(endpoint, { ...event, data: event.data }, message, (scripted) =>
      fitsLease(call, store.clock.now()) ? destination.send(endpoint.receiver, scripted) : { kind: 'busy' },
    );
  }

  function troubleOf(error: Error): Trouble {
    if (error instanceof OwnTrouble) return troubles.report({ cause: error.cause_kind, message: error.message });
    return { cause: 'resources', message: error.message };
  }

  async function sendAndCheck(call: Call, onSent: Message['onSent']): Promise<CallResult> {
    const result: CallResult = { exchange: null, trouble: null };
    try {
      const sent = await send(call, onSent);
      if (sent && 'kind' in sent) return { ...result, noRequest: sent };
      result.exchange = sent;
      result.trouble = result.exchange && (await troubles.troubleBehind(call.endpoint, result.exchange));
    } catch (error) {
      result.trouble = troubleOf(error as Error);
    }
    return result;
  }

  /**
   * An outage of our own can end between a failed connection and the check of our network. Nothing was sent, so this
   * connects once more, unless that has just failed too for the same endpoint.
   */
  async function sendBeyondDoubt(call: Call, onSent: Message['onSent']): Promise<CallResult> {
    const first = await sendAndCheck(call, onSent);
    if (!didNotConnect(first) || unreachable.has(call.endpoint.id) || !fitsLease(call, store.clock.now())) return first;
    const second = await sendAndCheck(call, onSent);
    if (didNotConnect(second)) unreachable.set(call.endpoint.id, true);
    return second;
  }

  async function make(call: Call, onSent: Message['onSent']): Promise<CallResult> {
    const result = await sendBeyondDoubt(call, onSent);
    if (result.trouble) {
      const fields = { delivery_id: call.delivery.id, cause: result.trouble.message };
      log.warn(fields, 'A call could not be made; it uses no attempt');
    } else if (result.exchange && !result.exchange.toFetch) {
      logAttempt(log, call, result.exchange);
    }
    return result;
  }

  return (call) => countingOpen(call, (onSent) => make(call, onSent));
}
