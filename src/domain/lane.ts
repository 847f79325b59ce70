import { type Delivery, type Stage, STAGES } from './delivery';
import type { Endpoint } from './endpoint';
import type { Tally } from './health';
import type { Rules } from './policy';
import { callsLeft, type RateWindow } from './rate-window';

/** How an endpoint has been answering: it has yet to, it does so within a second, or it does not. */
export type Pace = 'unproven' | 'quick' | 'slow';
export const SLOW_CALL_MS = 1000;

/**
 * The lines in which endpoints wait for the dispatcher. `direct` is for work that needs no workflow. The others
 * share out Temporal's capacity, so that endpoints that hang cannot use up what the healthy ones need.
 */
export const TURN_CLASSES = ['direct', 'quick', 'unproven', 'slow'] as const;
export type TurnClass = (typeof TURN_CLASSES)[number];

/** An endpoint's traffic: how many of its deliveries are in each stage, and when it next needs attention. */
export interface Lane extends Record<Stage, number> {
  endpoint_id: string;
  tenant_id: string;
  /** Changes whenever the endpoint or its owner key does. */
  revision: string;
  /** Raised when a row is taken from its sender, who must then read that row before recording. */
  interruptions: number;
  pace: Pace;
  /** When a call last ended, or the first of those now open began. */
  progress_at: number;
  /** Set while the lane has a queued row that may go now. */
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

export const inFlight = (lane: Pick<Lane, 'starting' | 'sending'>) => lane.starting + lane.sending;
export const pendingIn = (lane: Record<Stage, number>) => STAGES.reduce((sum, stage) => sum + lane[stage], 0);

export function paceOf(lane: Lane, now: number): Pace {
  return lane.sending > 0 && now - lane.progress_at > SLOW_CALL_MS ? 'slow' : lane.pace;
}

export function turnClassOf(lane: Lane, endpoint: Endpoint, rules: Rules, now: number): TurnClass {
  return endpoint.status !== 'active' || rules.first_attempt === 'direct' ? 'direct' : paceOf(lane, now);
}

/** The limit that keeps a further call from starting now. */
export function limitReached(lane: Lane, { settings }: Endpoint, now: number): 'max_in_flight' | 'rate_limit' | null {
  if (inFlight(lane) >= settings.max_in_flight) return 'max_in_flight';
  if (settings.rate_limit && callsLeft(lane.rate_window, settings.rate_limit, now) <= lane.starting)
    return 'rate_limit';
  return null;
}

export const WAIT_REASONS = ['retry', 'turn', 'max_in_flight', 'rate_limit', 'ordering', 'endpoint'] as const;

/** What a pending delivery waits for; null when its call is being made, or it has ended. */
export function waitingFor({ stage }: Delivery, lane: Lane, endpoint: Endpoint, now: number) {
  if (stage === 'sleeping' || stage === 'unscheduled') return 'retry';
  if (stage !== 'queued' && stage !== 'blocked') return null;
  if (endpoint.status !== 'active') return 'endpoint';
  return stage === 'blocked' ? 'ordering' : (limitReached(lane, endpoint, now) ?? 'turn');
}
