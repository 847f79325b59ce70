export type { Store } from '../store/store';

/** Has a workflow, if it is running, read its row again. It never fails: a nudge that is lost only leaves it asleep. */
export interface Nudge {
  delivery(id: string): void;
  endpoint(id: string): Promise<void>;
}

export interface Log {
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
}
