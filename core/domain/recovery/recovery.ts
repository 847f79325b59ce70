import type { Actor } from '../actor';
import { type Delivery, RETRY_STAGES } from '../delivery/delivery';
import type { Endpoint } from '../endpoint/endpoint';

export const SELECTIONS = ['missed', 'all', 'never_sent'] as const;
export type Selection = (typeof SELECTIONS)[number];

export const RECOVERY_STATUSES = ['running', 'completed', 'cancelled'] as const;

/** Why a recovery cannot send more to an endpoint yet: it is not active, its circuit is open, or its queue is busy. */
export const OBSTACLES = ['endpoint', 'circuit', 'turn'] as const;
export type Obstacle = (typeof OBSTACLES)[number];

/** Which events a recovery sends, and to which endpoints. Times are epoch milliseconds, and inclusive. */
export interface Criteria {
  /** Null for every tenant. */
  tenant_id: string | null;
  /** Null for every endpoint of the tenant. */
  endpoint_id: string | null;
  select: Selection;
  since: number;
  /** As it was asked for, if it was. */
  until: number | null;
  /** The newest delivery or event to look at. It keeps the recovery from chasing traffic that came after its start. */
  through: number;
  event_types: string[] | null;
  /** Those of the key that asked. */
  scopes: string[];
  tag: string | null;
  include_pending: boolean;
  resume: boolean;
}

/** Who asked for endpoints to be resumed, and the cursor of the last one that was looked at. */
export interface Resuming {
  actor: Actor;
  after?: string;
}

/** What has become of the deliveries that a recovery sent. `retrying` are pending, and wait for another attempt. */
export const STANDINGS = ['arrived', 'failed', 'cancelled', 'retrying'] as const;
export type Standing = (typeof STANDINGS)[number];

export interface Recovery extends Criteria, Record<Standing, number> {
  id: string;
  /** It is `completed` once it has queued everything. Its deliveries may go on for much longer. */
  status: (typeof RECOVERY_STATUSES)[number];
  /** The events to send, as counted at the start. */
  total: number;
  /** The deliveries that it has made. */
  replayed: number;
  /** The pending deliveries that it has brought forward. */
  retried: number;
  /** Of those two, the ones that 0.1.0 sent, which kept no link from a delivery to its recovery. */
  untracked: number;
  resumed_endpoints: number;
  skipped_endpoints: number;
  /** Set while there are more endpoints to resume. Nothing is sent until then. */
  resuming: Resuming | null;
  /** The last endpoint that it has visited for the first time; null once it has visited them all. */
  visited_id: string | null;
  /** The last endpoint to which it came back for more. */
  revisited_id: string;
  /** Set while its workflow waits to be woken. */
  waiting_for: Obstacle | null;
  /** When to wake its workflow, or start it again. */
  wake_at: number | null;
  /** Its workflow may be a run that 0.1.0 started, which must be replaced. */
  has_old_run: 0 | 1;
  ended_at: number | null;
}

/** A `wake_at` that is due whatever the clock says. */
export const WAKE_NOW = 0;

/** How long a workflow that has work to do may be silent before it is presumed lost. */
export const RECOVERY_GRACE_MS = 20_000;

export function waitsToRetry({ stage }: Pick<Delivery, 'stage'>): boolean {
  return RETRY_STAGES.some((it) => it === stage);
}

/** Null for a delivery that is queued or being sent. */
export function standingOf(delivery: Pick<Delivery, 'status' | 'stage' | 'recovered_by'>): Standing | null {
  switch (delivery.status) {
    case 'pending':
      return waitsToRetry(delivery) ? 'retrying' : null;
    case 'delivered':
      return 'arrived';
    case 'cancelled':
      return delivery.recovered_by ? 'arrived' : 'cancelled';
    default:
      return 'failed';
  }
}

/** The recoveries that report on this delivery. */
export function recoveriesOf({ recovery_id, retried_by }: Pick<Delivery, 'recovery_id' | 'retried_by'>): string[] {
  return [...(recovery_id ? [recovery_id] : []), ...(retried_by?.split(' ') ?? [])];
}

/** How many of its deliveries have not ended. */
export function pendingOf({ replayed, retried, untracked, arrived, failed, cancelled }: Recovery): number {
  return replayed + retried - untracked - arrived - failed - cancelled;
}

/** `resume` lifts only what a rule did within the period, never what a person decided. */
export function shouldResume({ resume, since, until }: Criteria, endpoint: Endpoint): boolean {
  const { status, disabled_reason, locked, status_changed_at } = endpoint;
  const byRule = status === 'disabled' && disabled_reason !== 'manual' && !locked;
  return resume && byRule && status_changed_at >= since && status_changed_at <= (until ?? Infinity);
}
