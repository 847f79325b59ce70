import type { Allowance } from '../domain/allowance';
import type { Delivery } from '../domain/delivery';
import type { Endpoint } from '../domain/endpoint';
import type { Event } from '../domain/event';
import type { TurnClass } from '../domain/lane';
import type { Rules } from '../domain/policy';
import type { Wire } from '../domain/receiver';

export type { Store } from '../store/store';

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
  /** The lane's count at the claim. While it is the same, nobody else has touched the row. */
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

/** The dispatcher of this process, to which a publisher's commit can hand work at once. */
export interface Handover {
  /** `publishers` is how many share the commit that asks. */
  allowance(publishers: number): Allowance;
  /** Runs a long commit, at a pace that leaves room for healthy endpoints' deliveries. */
  inBulk<Result>(write: () => Promise<Result>): Promise<Result>;
  launch(released: Released): void;
}

/** Has a workflow, if it is running, read its row again. It never fails: a nudge that is lost only leaves it asleep. */
export interface Nudge {
  delivery(id: string): void;
  endpoint(id: string): Promise<void>;
}

export interface Log {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
}
