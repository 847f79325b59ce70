import type { ErrorClass } from './outcome';
import type { Event } from '../event/event';
import { newId } from '../ids';
import type { Rules } from '../policy/policy';

export const UNDELIVERED_STATUSES = ['failed', 'dead', 'exhausted'] as const;
export const DELIVERY_STATUSES = ['pending', 'delivered', ...UNDELIVERED_STATUSES, 'cancelled'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

export const isUndelivered = (status: DeliveryStatus) => (UNDELIVERED_STATUSES as readonly string[]).includes(status);

/**
 * Who must act next on a pending delivery.
 *
 * - `queued`: the dispatcher, when the endpoint has room. These rows are the outbox.
 * - `blocked`: nobody, until the delivery before it with the same ordering key has ended.
 * - `starting`: the workflow that the dispatcher is starting. It has a place at the endpoint, or is next for one.
 * - `sending`: the process that claimed it. It holds a place at the endpoint.
 * - `sleeping`: its workflow, when its timer fires.
 * - `unscheduled`: the scheduler, which gives it a workflow to sleep in.
 */
export const STAGES = ['queued', 'blocked', 'starting', 'sending', 'sleeping', 'unscheduled'] as const;
export type Stage = (typeof STAGES)[number];

/** The part of a delivery that changes. Times are epoch milliseconds. */
export interface DeliveryState {
  status: DeliveryStatus;
  /** Null once the delivery has ended, and any call that was open for it has ended too. */
  stage: Stage | null;
  /** In the queue, the row's place in it. In a stage that has an owner, when to presume that owner dead. */
  due_at: number | null;
  next_attempt_at: number | null;
  /** Attempts used up. A 429 that the policy waits out uses none. */
  attempt_count: number;
  /** Raised by each claim, so it names one call: the token of a lease, and the key of the logged attempt. */
  claim_count: number;
  first_attempt_at: number | null;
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
  /** Null unless it must wait for earlier deliveries with this key. */
  ordering_key: string | null;
}

export function initialState(now: number): DeliveryState {
  return {
    status: 'pending',
    stage: 'queued',
    due_at: now,
    next_attempt_at: now,
    attempt_count: 0,
    claim_count: 0,
    first_attempt_at: null,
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
  id = newId('dlv'),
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

/** A `due_at` that puts a row at the head of its endpoint's queue. */
export const AHEAD_OF_BACKLOG = 0;

/** How long past its time each owner may be before the row goes back to the queue. */
export const GRACE_MS = { starting: 20_000, sending: 10_000, sleeping: 20_000, unscheduled: 2000 } as const;
export type OwnedStage = keyof typeof GRACE_MS;

/** Gives the row to an owner who should have acted by `expectedAt`. */
export function ownedBy(stage: OwnedStage, expectedAt: number) {
  return { stage, due_at: expectedAt + GRACE_MS[stage] };
}

/** Names the line in which a delivery with an ordering key stands. */
export const orderingId = ({ endpoint_id, ordering_key }: Delivery) => `${endpoint_id} ${ordering_key}`;

export function queued(delivery: DeliveryState) {
  return { stage: 'queued', due_at: delivery.next_attempt_at } as const;
}

export function ended(status: Exclude<DeliveryStatus, 'pending'>, now: number) {
  return { status, stage: null, due_at: null, next_attempt_at: null, ended_at: now };
}
