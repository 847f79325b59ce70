import type { components } from './api-types';

export type ErrorCode =
  | components['schemas']['Problem']['code']
  /** No answer came, so a write may or may not have been done. */
  | 'connection_failed'
  | 'timeout'
  /** The answer is not Hookline's: a proxy's error page, a redirect, or another server at that URL. */
  | 'unexpected_answer';

export interface ErrorDetails {
  status?: number;
  field?: string;
  requestId?: string;
  cause?: unknown;
}

/** A call that Hookline refused, or that got no answer from it. */
export class HooklineError extends Error {
  override readonly name = 'HooklineError';
  /** The HTTP status, if there was an answer. */
  readonly status?: number;
  /** The input at fault, such as `events[2].type`. */
  readonly field?: string;
  /** Finds the call in Hookline's log. */
  readonly requestId?: string;
  /** Set on a publish. Publishing again with it, however much later, makes no second event. */
  idempotencyKey?: string;

  constructor(
    readonly code: ErrorCode,
    message: string,
    { cause, status, field, requestId }: ErrorDetails = {},
  ) {
    super(message, cause === undefined ? {} : { cause });
    this.status = status;
    this.field = field;
    this.requestId = requestId;
  }

  /** Whether the same call may succeed later. */
  get isTemporary(): boolean {
    return this.status === undefined || [408, 429, 502, 503, 504].includes(this.status);
  }
}
