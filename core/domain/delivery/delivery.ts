import type { ErrorClass } from './outcome';
import type { Event } from '../event/event';
import { newId } from '../ids';
import type { Rules } from '../policy/policy';

export const UNDELIVERED_STATUSES = ['failed', 'dead', 'exhausted'] as const;
export const DELIVERY_STATUSES = ['pending', 'delivered', ...UNDELIVERED_STATUSES, 'cancelled'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

export const isUndelivered = (status: DeliveryStatus) => (UNDELIVERED_STATUSES as readonly string[]).includes(status);

/** The stages of a delivery that waits for a retry which is not due yet, or is held back. */
export const RETRY_STAGES = ['sleeping', 'unscheduled', 'delayed', 'held'] as const;

/**
 * Who must act next on a pending delivery.
 *
 * - `queued`: the dispatcher, when the endpoint has room.
 * - `blocked`: nobody, until the delivery before it with the same ordering key has ended.
 * - `starting`: the workflow that the dispatcher is starting. It counts toward the endpoint's limits.
 * - `sending`: the process that claimed it. It counts toward the endpoint's limits.
 * - `sleeping`: its workflow, when its timer fires.
 * - `unscheduled`: the dispatcher, which gives it a workflow to sleep in.
 * - `delayed`: the dispatcher, when its retry is due. It waits as a row, with no workflow.
 * - `held`: the dispatcher, when the endpoint's circuit closes. It too has no workflow.
 */
export const STAGES = ['queued', 'blocked', 'starting', 'sending', ...RETRY_STAGES] as const;
export type Stage = (typeof STAGES)[number];

/** The part of a delivery that changes. Times are epoch milliseconds. */
export interface DeliveryState {
  status: DeliveryStatus;
  /** Null once the delivery has ended, and any call that was open for it has ended too. */
  stage: Stage | null;
  /** Its position in the endpoint's queue, from when it joins the queue until its call has been made. */
  queued_at: number | null;
  /** In a stage that has an owner, when the sweep takes the row from that owner. */
  deadline_at: number | null;
  next_attempt_at: number | null;
  /** Attempts used up. A 429 that the policy waits out uses none. */
  attempt_count: number;
  /** Raised by each claim, so it names one call: the token of a lease, and the key of the logged attempt. */
  claim_count: number;
  first_attempt_at: number | null;
  last_attempt_at: number | null;
  /** A retry of it has been made early, at the end of an outage. That happens only once. */
  brought_forward: 0 | 1;
  throttled_since: number | null;
  retry_reason: string | null;
  response_status: number | null;
  duration_ms: number | null;
  error_class: ErrorClass | null;
  error_message: string | null;
  has_workflow: 0 | 1;
  ended_at: number | null;
}

export interface Delivery extends DeliveryState {
  /** Also tells when the delivery was made. */
  id: string;
  tenant_id: string;
  endpoint_id: string;
  event_seq: number;
  event_id: string;
  event_type: string;
  contains_pii: 0 | 1;
  /** The length of the event's data, by which calls are weighed against memory. */
  data_length: number;
  envelope: 0 | 1;
  /** The timeouts and retry rules that it started with. */
  policy_version: string;
  replay_of: string | null;
  /** A later replay of its event, to the same endpoint, that has arrived. */
  recovered_by: string | null;
  /** The recovery that made it. */
  recovery_id: string | null;
  /** The recoveries that have brought one of its retries forward, with spaces between their ids. */
  retried_by: string | null;
  /** Null unless it must wait for earlier deliveries with this key. */
  ordering_key: string | null;
}

export function initialState(now: number): DeliveryState {
  return {
    status: 'pending',
    stage: 'queued',
    queued_at: now,
    deadline_at: null,
    next_attempt_at: now,
    attempt_count: 0,
    claim_count: 0,
    first_attempt_at: null,
    last_attempt_at: null,
    brought_forward: 0,
    throttled_since: null,
    retry_reason: null,
    response_status: null,
    duration_ms: null,
    error_class: null,
    error_message: null,
    has_workflow: 0,
    ended_at: null,
  };
}

type Source = Pick<Event, 'tenant_id' | 'seq' | 'id' | 'type' | 'contains_pii' | 'data'>;

/** A delivery of the event, at the end of the endpoint's queue. */
export function newDelivery(
  event: Source,
  endpointId: string,
  policy: { version: string; rules: Rules },
  now: number,
  id = newId('dlv', now),
): Delivery {
  return {
    id,
    tenant_id: event.tenant_id,
    endpoint_id: endpointId,
    event_seq: event.seq,
    event_id: event.id,
    event_type: event.type,
    contains_pii: event.contains_pii,
    data_length: event.data?.length ?? 0,
    envelope: policy.rules.envelope ? 1 : 0,
    policy_version: policy.version,
    replay_of: null,
    recovered_by: null,
    recovery_id: null,
    retried_by: null,
    ordering_key: null,
    ...initialState(now),
  };
}

/** The same event again with the same body, under the endpoint's policy as it is now. */
export function newReplay(of: Delivery, policy: { version: string; rules: Rules }, now: number): Delivery {
  const { tenant_id, contains_pii, data_length, envelope } = of;
  const event = { tenant_id, seq: of.event_seq, id: of.event_id, type: of.event_type, contains_pii, data: null };
  const fresh = newDelivery(event, of.endpoint_id, policy, now);
  return { ...fresh, data_length, envelope, replay_of: of.id, retry_reason: 'manual_replay' };
}

/** The `queued_at` of what a person has asked for. It goes ahead of any backlog, and an open circuit does not hold it. */
export const AHEAD_OF_BACKLOG = 0;

/** For each stage with an owner: how late that owner may be before the row goes back to the queue. */
export const GRACE_MS = { starting: 20_000, sending: 10_000, sleeping: 20_000, unscheduled: 0, delayed: 0, held: 0 };
export type OwnedStage = keyof typeof GRACE_MS;

/** Gives the row to an owner who should have acted by `expectedAt`. */
export function ownedBy(stage: OwnedStage, expectedAt: number) {
  return { stage, deadline_at: expectedAt + GRACE_MS[stage] };
}

/** The same for all deliveries that must go out in order with each other. */
export const orderingId = ({ endpoint_id, ordering_key }: Delivery) => `${endpoint_id} ${ordering_key}`;

/** Puts the row in the queue, at the position that it had if it has not been sent since. */
export function queued({ queued_at, next_attempt_at }: Pick<DeliveryState, 'queued_at' | 'next_attempt_at'>) {
  return { stage: 'queued', queued_at: queued_at ?? next_attempt_at, deadline_at: null } as const;
}

export function ended(status: Exclude<DeliveryStatus, 'pending'>, now: number) {
  return { status, stage: null, deadline_at: null, next_attempt_at: null, ended_at: now };
}

/** A call that is open counts toward the endpoint's limits, and holds up its ordering key, until it is recorded. */
export function cancelled({ stage, deadline_at }: DeliveryState, now: number) {
  return { ...ended('cancelled', now), ...(stage === 'sending' && { stage, deadline_at }) };
}
