// What a call that has ended does to its delivery and to its endpoint's queue.
import { noteFailure, noteSuccess } from '../../dispatch/circuit';
import type { QueueWork } from '../../dispatch/queue-work';
import { countCall } from '../../dispatch/rate-count';
import type { Call } from '../../dispatch/released';
import { hold, releaseHeld, waitForRetry } from '../../dispatch/retry-waits';
import { count, countAttempt } from '../../domain/delivery/counts';
import { type Delivery, ended, isUndelivered, queued } from '../../domain/delivery/delivery';
import type { Exchange } from '../../domain/delivery/outcome';
import { afterCall, endAfter, nextAfter, throttleWaitMs } from '../../domain/delivery/retry';
import { describeLastCall } from '../../domain/delivery/step';
import { type Downtime, downtimeMsSince, type Trouble } from '../../domain/downtime';
import { afterFailedProbe } from '../../domain/endpoint/circuit';
import { tallyCall } from '../../domain/endpoint/health';
import { ownTroubleHold, throttledHold } from '../../domain/endpoint/hold';
import { SLOW_CALL_MS } from '../../domain/endpoint/queue';
import { timeOfId } from '../../domain/ids';
import { type Attempt, attemptOf } from '../../store/queries/deliveries/attempts';
import { endWithoutRequest } from '../transformations/end-without-request';
import type { CallResult } from './call';

export interface EndedCall extends CallResult {
  call: Call;
  /** The delivery's own workflow made the call, and can sleep until the next. */
  inWorkflow: boolean;
}

type State = ReturnType<typeof afterCall>;

/** Customers read these, so they name no setting and no host. */
const TROUBLE_WORDS: Record<Trouble['cause'], string> = {
  stopped: 'it was frozen during the call',
  temporal: 'its scheduler was out of reach',
  network: 'its network was down',
  dns: 'its name servers were down',
  proxy: 'its egress proxy was down, or refused it',
  resources: 'it was overloaded or out of resources',
};

/** Gives the attempt to log, if the receiver is charged with one. */
export function applyCall(work: QueueWork, row: Delivery, ended: EndedCall, downtime: Downtime): Attempt | null {
  const { call, exchange, trouble } = ended;
  // After a lease has run out, the row may have been claimed again. That later claim then decides, but for a success.
  const isOurs = row.claim_count === call.delivery.claim_count;
  const decides = isOurs && row.status === 'pending';
  if (isOurs && !decides && row.stage) work.move(row, { stage: null, deadline_at: null });
  countCall(work, call, exchange && (exchange.sentAt ?? exchange.startedAt));

  if (ended.noRequest) {
    if (decides) endWithoutRequest(work, row, ended.noRequest);
    return null;
  }
  if (!exchange || trouble) {
    if (decides) requeueUncharged(work, row, trouble);
    return null;
  }
  if (exchange.outcome.kind === 'failed' && exchange.outcome.errorClass === 'ssrf_rejected') {
    if (decides) failAtGuard(work, row, exchange.outcome.message);
    return null;
  }

  const state = afterCall(call.delivery, exchange, call.rules, call.isProbe);
  noteOnQueue(work, call, exchange, state);
  if (decides) moveOn(work, row, ended, exchange, state, downtime);
  else if (state.error_class === null && (row.status === 'pending' || isUndelivered(row.status))) {
    work.interrupt(row, { ...state, ...endAfter(state) });
  } else if (isOurs && row.status !== 'delivered') work.move(row, state);
  countOnCharts(work, row, call, exchange, state);
  return attemptOf(exchange, call.delivery.attempt_count + 1, state.error_class, call.isProbe);
}

/** The row keeps its attempts and its position. The endpoint pauses, as its other calls would meet the same trouble. */
function requeueUncharged(work: QueueWork, row: Delivery, trouble: Trouble | null): void {
  work.move(row, queued(row));
  if (!trouble) return;
  const { queue } = work.viewOf(row);
  const error_message = `The sender could not make the call: ${TROUBLE_WORDS[trouble.cause]}. This uses no attempt.`;
  work.move(row, { error_class: 'sender_unavailable', error_message, response_status: null });
  count(work.countsOf(row), `trouble:${trouble.cause}`);
  if (trouble.cause === 'stopped') return;
  queue.hold = ownTroubleHold(queue.hold, work.now);
  queue.slow_start = 1;
}

function failAtGuard(work: QueueWork, row: Delivery, error_message: string): void {
  work.move(row, { ...ended('failed', work.now), error_class: 'ssrf_rejected', error_message });
}

/** Ends the delivery, or has it wait for its next call. */
function moveOn(
  work: QueueWork,
  row: Delivery,
  { call, inWorkflow }: EndedCall,
  exchange: Exchange,
  state: State,
  downtime: Downtime,
) {
  const lostMs = downtimeMsSince(downtime, state.first_attempt_at, work.now);
  const next = call.isProbe ? endAfter(state) : nextAfter(state, exchange, call.rules, Math.random(), lostMs);
  work.move(row, { queued_at: null, ...state, ...next });
  if (row.status !== 'pending') return;
  if (call.isProbe) (work.viewOf(row).queue.circuit ? hold : releaseHeld)(work, row);
  else if (state.error_class === 'rate_limited') work.move(row, queued(row));
  else waitForRetry(work, row, inWorkflow ? exchange.startedAt - call.delivery.next_attempt_at! : null);
}

function noteOnQueue(work: QueueWork, call: Call, { outcome, durationMs }: Exchange, state: State): void {
  const view = work.viewOf(call.delivery);
  const { queue, endpoint, policy } = view;
  const { now } = work;
  const { error_class } = state;
  queue.speed = durationMs > SLOW_CALL_MS || error_class === 'timeout' ? 'slow' : 'healthy';
  queue.progress_at = now;

  if (outcome.kind === 'throttled' && call.rules.on_429) {
    const waitMs = throttleWaitMs(outcome.retryAfterMs, call.rules.on_429);
    queue.hold = throttledHold(queue.hold, state.last_attempt_at + waitMs, state.last_attempt_at);
    queue.slow_start = 1;
  } else if (!queue.hold || now >= queue.hold.until) {
    queue.hold = null;
    queue.slow_start =
      queue.slow_start && queue.slow_start < endpoint.settings.max_in_flight ? queue.slow_start + 1 : null;
  }

  // A call from before the endpoint's last change of status counts toward no rule.
  if (endpoint.status !== 'active' || endpoint.epoch !== call.endpoint.epoch) return;
  const counted = {
    errorClass: error_class,
    errorMessage: state.error_message,
    responseStatus: state.response_status,
    at: now,
  };
  work.setTally(view, tallyCall(queue.tally, counted, policy.rules.disable));
  if (error_class === null) return noteSuccess(work, view);
  const breaker = policy.rules.circuit_breaker;
  if (call.isProbe && queue.circuit && breaker) queue.circuit = afterFailedProbe(queue.circuit, breaker, now);
  if (error_class === 'rate_limited') return;
  noteFailure(work, view, { cause: state.error_message!, cause_summary: describeLastCall(state) });
}

function countOnCharts(work: QueueWork, row: Delivery, call: Call, exchange: Exchange, state: State): void {
  const { queue } = work.viewOf(row);
  const counts = work.countsOf(row);
  if (row.status === 'delivered')
    queue.newest_delivered_at = Math.max(queue.newest_delivered_at ?? 0, timeOfId(row.id));
  countAttempt(counts, state.error_class, exchange.durationMs);
  if (row.status === 'pending') count(counts, 'retried');
  if (call.delivery.attempt_count === 0 || call.isProbe) return;
  count(counts, 'retries');
  count(counts, 'retry_late_ms', Math.max(0, exchange.startedAt - call.delivery.next_attempt_at!));
}
