// What the headers of a publish say about its events.
import { hash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { identifier } from '../../../core/domain/input';
import type { NewEvent } from '../../../core/operations/publishing/new-event';

const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}$/;
/** W3C Trace Context asks that this much of `tracestate` be passed on, and that the rest be cut between entries. */
const TRACESTATE_LENGTH = 512;

/** A malformed header is dropped, as the specification says. `tracestate` means nothing without `traceparent`. */
export function traceContextOf(headers: IncomingHttpHeaders): Pick<NewEvent, 'traceparent' | 'tracestate'> {
  const { traceparent, tracestate: state } = headers;
  if (typeof traceparent !== 'string' || !TRACEPARENT.test(traceparent)) return {};
  if (typeof state !== 'string' || !/^[\t -~]+$/.test(state)) return { traceparent };
  const end = state.length > TRACESTATE_LENGTH ? state.lastIndexOf(',', TRACESTATE_LENGTH) : state.length;
  return end > 0 ? { traceparent, tracestate: state.slice(0, end).trimEnd() } : { traceparent };
}

const keyOf = (headers: IncomingHttpHeaders) => headers['idempotency-key']?.toString() || undefined;

/** The key itself where it can be an id, and otherwise an id that only this key leads to. */
const asId = (key: string) => identifier.safeParse(key).data ?? `key_${hash('sha256', key)}`;

/** The id of a single event that names none. */
export function idOfKey(headers: IncomingHttpHeaders): string | undefined {
  const key = keyOf(headers);
  return key && asId(key);
}

/**
 * Gives the ids of a batch's events that name none, by their index. The digest keeps them apart from any id or key that
 * a publisher would choose. The start of the key comes first, so that keys in order of time give ids in that order.
 */
export function idsInBatch(headers: IncomingHttpHeaders): (index: number) => Pick<NewEvent, 'id' | 'formerId'> {
  const key = keyOf(headers);
  if (key === undefined) return () => ({});
  const prefix = `${asId(key).slice(0, 16)}_${hash('sha256', `batch ${key}`).slice(0, 24)}`;
  return (index) => ({ id: `${prefix}_${index}`, formerId: asId(`${key}:${index}`) });
}
