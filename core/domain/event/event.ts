import { formatTime } from '../time';

export interface Event {
  tenant_id: string;
  /** The order of acceptance within the tenant. It is also a clock, in microseconds: see `nextSeq`. */
  seq: number;
  id: string;
  type: string;
  /** Read it with `createdAt`. Null for an event that release 0.1.0 stored. */
  created_at: number | null;
  occurred_at: number;
  contains_pii: 0 | 1;
  ordering_key: string | null;
  traceparent: string | null;
  tracestate: string | null;
  /** A JSON list, read with `tagsOf`. Null when the event has none, or has been erased. */
  tags: string | null;
  /** The publisher's own name for an event whose id was generated. Unique in its tenant. */
  uid: string | null;
  /** A digest of the idempotency key of the request that published it, if its id does not stand for that key. */
  request_key: string | null;
  /** Set for a raw payload. `data` is then a JSON string, whose text is the body on a policy with no envelope. */
  raw_media_type: string | null;
  /** The publisher's own JSON text; null once erased. */
  data: string | null;
}

export const MAX_EVENT_BYTES = 1024 * 1024;
export const MAX_BATCH_BYTES = 16 * 1024 * 1024;
export const MAX_BATCH_EVENTS = 1000;
export const MAX_NESTING = 100;
export const MAX_EVENT_TAGS = 10;

export const tagsOf = ({ tags }: Pick<Event, 'tags'>): string[] => (tags ? JSON.parse(tags) : []);

export const firstSeqAt = (ms: number) => Math.min(ms * 1000, Number.MAX_SAFE_INTEGER);
const timeOfSeq = (seq: number) => Math.floor(seq / 1000);

/** Taken under the tenant's lock, so a reader who has seen one number has seen every lower one. */
export const nextSeq = (lastSeq: number, now: number) => Math.max(lastSeq + 1, firstSeqAt(now));

/** Processes' clocks may differ by this much, and a tenant's events still have their times in order. */
export const CLOCK_SKEW_MS = 10_000;

/** The time that `seq` stands for, unless that is far ahead because the clock has been set back. */
export const acceptanceTime = (seq: number, now: number) =>
  timeOfSeq(seq) > now + CLOCK_SKEW_MS ? now : timeOfSeq(seq);

export const createdAt = (event: Pick<Event, 'seq' | 'created_at'>) => event.created_at ?? timeOfSeq(event.seq);

type Labels = Pick<Event, 'id' | 'type' | 'occurred_at'> & Partial<Pick<Event, 'raw_media_type'>>;

export function bodyOf(event: Labels, data: string, envelope: boolean): string {
  if (!envelope) return event.raw_media_type ? JSON.parse(data) : data;
  const { id, type, occurred_at } = event;
  return `{"id":"${id}","type":${JSON.stringify(type)},"occurred_at":"${formatTime(occurred_at)}","data":${data}}`;
}
