import type { Delivery } from '../domain/delivery/delivery';
import type { Endpoint } from '../domain/endpoint/endpoint';
import type { Event } from '../domain/event/event';
import type { TurnClass } from '../domain/endpoint/queue';
import type { Rules } from '../domain/policy/policy';
import type { Wire } from '../domain/endpoint/receiver';

/** A claimed delivery, with all that its call and its record need. */
export interface Call {
  /** The row as the claim left it. */
  delivery: Delivery;
  endpoint: Endpoint;
  /** If the claim's transaction had it in hand. Otherwise it is read afterwards, with no lock held. */
  event: Event | undefined;
  /** Those that the delivery started with. */
  rules: Rules;
  wire: Wire;
  /** Its place in the endpoint's rate window, until it has been counted there. Null without a limit. */
  reservedUntil: number | null;
  /** The queue's count at the claim. While it is the same, nobody else has touched the row. */
  interruptions: number;
}

/** A delivery that is to be given a workflow. */
export interface Start {
  delivery: Delivery;
  turnClass: TurnClass;
  timeoutMs: number;
}

/** What a committed transaction has let go. */
export interface Released {
  calls: Call[];
  starts: Start[];
}
