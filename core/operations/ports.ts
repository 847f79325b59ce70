import type { Allowance } from '../dispatch/allowance';
import type { Released } from '../dispatch/released';

export type { Call, Released, Start } from '../dispatch/released';
export type { Store } from '../store/store';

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
