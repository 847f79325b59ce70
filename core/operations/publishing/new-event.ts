import type { Event } from '../../domain/event/event';
import type { Problem } from '../../domain/problem';

/** An event as a publisher gives it. */
export interface NewEvent {
  tenant_id: string;
  id?: string | undefined;
  /** The id that release 0.1.0 derived from the same idempotency key, under which it may have stored this event. */
  formerId?: string | undefined;
  /** The id to give it, in place of one made here. It is new, so it is not looked for. The receipt then has `event`. */
  generatedId?: string;
  uid?: string | undefined;
  request_key?: string | undefined;
  raw_media_type?: string | undefined;
  /** It goes to this endpoint alone, whatever that subscribes to. */
  only_endpoint_id?: string;
  type: string;
  /** The publisher's own text, which is what is stored and sent. */
  data: string;
  /** The same, parsed: for filters and schemas. */
  value: unknown;
  occurred_at?: number | undefined;
  contains_pii?: boolean | undefined;
  ordering_key?: string | undefined;
  traceparent?: string | undefined;
  tracestate?: string | undefined;
  /** Distinct. */
  tags?: string[] | undefined;
  /** Goes before a field's name in a refusal, as `events[3].` does. */
  fieldPrefix: string;
}

export interface Receipt {
  id: string;
  deliveries: { id: string; endpoint_id: string }[];
  /** The event as it is stored, for a publisher that gave a `generatedId`. */
  event?: Event;
}

/** What became of one event. */
export type Outcome = Receipt | Problem;
