import { type Delivery, type Stage, STAGES } from '../delivery/delivery';
import type { Endpoint } from './endpoint';
import type { Tally } from './health';
import type { Rules } from '../policy/policy';
import { callsLeft, type RateWindow } from './rate-window';

/** How an endpoint has been answering: it has yet to, it does so within a second, or it does not. */
export type Pace = 'unproven' | 'quick' | 'slow';
export const SLOW_CALL_MS = 1000;

/**
 * The lines in which endpoints wait for the dispatcher. `direct` is for work that needs no workflow. The others
 * share out Temporal's capacity, so that endpoints that hang or are flooded cannot use up what the healthy ones need.
 */
export const TURN_CLASSES = ['direct', 'quick', 'backlog', 'unproven', 'slow'] as const;
export type TurnClass = (typeof TURN_CLASSES)[number];

export const byTurnClass = (count: (turnClass: TurnClass) => number) =>
  Object.fromEntries(TURN_CLASSES.map((it) => [it, count(it)])) as Record<TurnClass, number>;

/** An endpoint's traffic: how many of its deliveries are in each stage, and when it next needs attention. */
export interface EndpointQueue extends Record<Stage, number> {
  endpoint_id: string;
  tenant_id: string;
  /** Changes whenever the endpoint or its owner key does. */
  revision: string;
  /** Raised when a row is taken from its sender, who must then read that row before recording. */
  interruptions: number;
  pace: Pace;
  /** When a call last ended, or the first of those now open began. */
  progress_at: number;
  /** Set while the queue has a queued row that may go now. */
  turn_class: TurnClass | null;
  turn_at: number | null;
  /** When a queue that time holds back, by a rate limit or a hold, must be looked at again. */
  wake_at: number | null;
  /** When to signal the endpoint's workflow. */
  news_at: number | null;
  /** When the newest delivery that arrived was made. Retention may remove its row while a rule still needs it. */
  newest_delivered_at: number | null;
  rate_window: RateWindow;
  tally: Tally;
}

/** A `news_at` for what cannot wait for the relay's budget. */
export const URGENT_NEWS = 0;

/** A quick endpoint with more than this many queued has a backlog. */
const SHORT_QUEUE = 8;
/** How far ahead of a limit workflows are started: so many beyond `max_in_flight`, and so long before `rate_limit`. */
const HEAD_START = { starts: 8, ms: 400 };

export const inFlight = (queue: Pick<EndpointQueue, 'starting' | 'sending'>) => queue.starting + queue.sending;
export const pendingIn = (queue: Record<Stage, number>) => STAGES.reduce((sum, stage) => sum + queue[stage], 0);

export function paceOf(queue: EndpointQueue, now: number): Pace {
  return queue.sending > 0 && now - queue.progress_at > SLOW_CALL_MS ? 'slow' : queue.pace;
}

export function turnClassOf(queue: EndpointQueue, endpoint: Endpoint, rules: Rules, now: number): TurnClass {
  if (endpoint.status !== 'active' || rules.first_attempt === 'direct') return 'direct';
  const pace = paceOf(queue, now);
  return pace === 'quick' && queue.queued > SHORT_QUEUE ? 'backlog' : pace;
}

/** The limits as one party sees them. */
export interface Outlook {
  /** How many calls that are not open yet go before its own. */
  before: number;
  /** How many deliveries it may have in flight. */
  places: number;
  /** It asks about the rate at this much later. */
  leadMs: number;
}

export function plainOutlook(queue: EndpointQueue, { settings }: Endpoint): Outlook {
  return { before: queue.starting, places: settings.max_in_flight, leadMs: 0 };
}

/** For whoever releases rows from the queue. A workflow that starts early waits in its claim, for a moment only. */
export function releaseOutlook(queue: EndpointQueue, endpoint: Endpoint, rules: Rules, now: number): Outlook {
  const { before, places } = plainOutlook(queue, endpoint);
  if (rules.first_attempt === 'direct') return { before, places, leadMs: 0 };
  const early = paceOf(queue, now) === 'quick' ? Math.min(places, HEAD_START.starts) : 0;
  return { before, places: places + early, leadMs: HEAD_START.ms };
}

/** For a delivery that has been released, and so need not let the others in `starting` go first. */
export function startedOutlook(queue: EndpointQueue, endpoint: Endpoint): Outlook {
  return { ...plainOutlook(queue, endpoint), before: 0 };
}

export function limitReached(
  queue: EndpointQueue,
  { settings }: Endpoint,
  { before, places, leadMs }: Outlook,
  now: number,
) {
  if (queue.sending + before >= places) return 'max_in_flight';
  const { rate_limit } = settings;
  return rate_limit && callsLeft(queue.rate_window, rate_limit, now + leadMs) <= before ? 'rate_limit' : null;
}

export const WAIT_REASONS = ['retry', 'turn', 'max_in_flight', 'rate_limit', 'ordering', 'endpoint'] as const;

/** What a pending delivery waits for; null when its call is being made, or it has ended. */
export function waitingFor({ stage }: Delivery, queue: EndpointQueue, endpoint: Endpoint, now: number) {
  if (stage === 'sleeping' || stage === 'unscheduled') return 'retry';
  if (stage === 'starting') return limitReached(queue, endpoint, startedOutlook(queue, endpoint), now) ?? 'turn';
  if (stage !== 'queued' && stage !== 'blocked') return null;
  if (endpoint.status !== 'active') return 'endpoint';
  return stage === 'blocked'
    ? 'ordering'
    : (limitReached(queue, endpoint, plainOutlook(queue, endpoint), now) ?? 'turn');
}
