import { type Delivery, type Stage, STAGES } from '../delivery/delivery';
import type { Circuit } from './circuit';
import type { Endpoint } from './endpoint';
import type { Tally } from './health';
import type { Hold } from './hold';
import { isPulled } from './pull';
import { callsLeft, type RateWindow } from './rate-window';

/**
 * `healthy` endpoints respond within a second, `new` ones have not been called yet, and `slow` ones take longer, hang
 * or keep failing. Each class has capacity of its own, so that no other class can use up what healthy endpoints need.
 */
export const ENDPOINT_CLASSES = ['healthy', 'new', 'slow'] as const;
export type EndpointClass = (typeof ENDPOINT_CLASSES)[number];

/**
 * Queues take turns with the others of their group: those with the same `first_attempt` and class. The dispatcher
 * leaves the group `pull` alone, as its queues have rows that a poll may fetch.
 */
export type DispatchGroup = `${'direct' | 'workflow'}:${EndpointClass}` | 'pull';

export const SLOW_CALL_MS = 1000;
/** An endpoint is slow with this many failures in a row, unless it has fewer pending deliveries than that. */
const FAILURES_OF_A_SLOW_ENDPOINT = 5;

/** An endpoint's traffic: how many of its deliveries are in each stage, and when it next needs attention. */
export interface EndpointQueue extends Record<Stage, number> {
  endpoint_id: string;
  tenant_id: string;
  /** Changes whenever the endpoint or its owner key does. */
  revision: string;
  /** Raised when a row is taken from its sender, who must then read that row again before recording. */
  interruptions: number;
  /** The class that its last call's duration gave it. */
  speed: EndpointClass;
  /** When a call last ended, or the first of those now open began. */
  progress_at: number;
  /** Set while the dispatcher has something to do for the queue. */
  dispatch_group: DispatchGroup | null;
  /** When it joined its group, or last had a turn. */
  turn_at: number | null;
  /** When a rate limit or a hold next lets the queue move. */
  wake_at: number | null;
  /** When to signal the endpoint's workflow that its health has changed. */
  signal_at: number | null;
  /** When the newest delivery that arrived was made. Retention may remove its row while a rule still needs it. */
  newest_delivered_at: number | null;
  rate_window: RateWindow;
  tally: Tally;
  /** Null while the circuit is closed. */
  circuit: Circuit | null;
  /** When the circuit last closed. */
  closed_at: number | null;
  /** While retries are held from an outage that has ended: when that outage began. */
  catch_up_since: number | null;
  hold: Hold | null;
  /** After a hold or an outage, how many calls may be open. It grows by one with each call that ends. */
  slow_start: number | null;
  /** After a change of `ordered`, the last pending delivery that follows the new setting. Null once all do. */
  reordered_through: string | null;
}

/** A `signal_at` that puts a change ahead of all routine ones. */
export const URGENT = 0;

export const inFlight = (queue: EndpointQueue) => queue.starting + queue.sending;
export const pendingIn = (queue: Record<Stage, number>) => STAGES.reduce((sum, stage) => sum + queue[stage], 0);

/** The class that the duration of its calls gives an endpoint, whatever their outcome. */
export function speedOf(queue: EndpointQueue, now: number): EndpointClass {
  const isHanging = queue.sending > 0 && now - queue.progress_at > SLOW_CALL_MS;
  return isHanging ? 'slow' : queue.speed;
}

export function classOf(queue: EndpointQueue, now: number): EndpointClass {
  const isFailing = Math.min(queue.tally.consecutive_failures, pendingIn(queue)) >= FAILURES_OF_A_SLOW_ENDPOINT;
  return isFailing ? 'slow' : speedOf(queue, now);
}

export const mostInFlight = (queue: EndpointQueue, { settings }: Endpoint) =>
  Math.min(settings.max_in_flight, queue.slow_start ?? Infinity);

/** What keeps the endpoint from one more call. `ahead` is how many calls go first that are not open yet. */
export function limitReached(queue: EndpointQueue, endpoint: Endpoint, now: number, ahead = queue.starting) {
  const { rate_limit, max_in_flight } = endpoint.settings;
  if (queue.hold && now < queue.hold.until) return queue.hold.reason;
  if (queue.reordered_through !== null && endpoint.settings.ordered) return 'ordering';
  if (queue.sending + ahead >= max_in_flight) return 'max_in_flight';
  if (queue.sending + ahead >= mostInFlight(queue, endpoint)) return 'turn';
  return rate_limit && callsLeft(queue.rate_window, rate_limit, now) <= ahead ? 'rate_limit' : null;
}

export const WAIT_REASONS = [
  'retry',
  'turn',
  'max_in_flight',
  'rate_limit',
  'ordering',
  'endpoint',
  'circuit',
  'retry_after',
  'sender',
  'poll',
] as const;
export type WaitReason = (typeof WAIT_REASONS)[number];

/** What a pending delivery waits for; null when its call is being made, or it has ended. */
export function waitingFor(delivery: Delivery, queue: EndpointQueue, endpoint: Endpoint, now: number) {
  const { stage, status } = delivery;
  if (status !== 'pending' || stage === 'sending') return null;
  if (stage === 'starting') return 'turn';
  const isQueued = stage === 'queued' || stage === 'blocked';
  if (endpoint.status !== 'active') return isQueued || stage === 'held' ? 'endpoint' : 'retry';
  if (!isQueued) return queue.circuit ? 'circuit' : stage === 'held' ? 'turn' : 'retry';
  if (stage === 'blocked') return 'ordering';
  const limit = limitReached(queue, endpoint, now);
  // The delivery that got the 429 waits for its own retry, and the others wait behind it.
  return limit === 'retry_after' && delivery.next_attempt_at! > now
    ? 'retry'
    : (limit ?? (isPulled(endpoint) ? 'poll' : 'turn'));
}
