import type { Receiver } from '../../domain/endpoint/receiver';
import { MASK } from '../../domain/endpoint/url-masks';
import type { SignedMessage } from '../destination';

/** A message's headers, signed now: as they are sent, and as they are logged. Of two with one name, the first is kept. */
export function messageHeaders({ headers: custom }: Receiver, message: SignedMessage) {
  const { mediaType, traceparent, tracestate } = message;
  const sent: Record<string, string> = {};
  const logged: Record<string, string> = {};

  function add(name: string, value: string | null | undefined, loggedValue = value): void {
    if (value == null || Object.hasOwn(logged, name.toLowerCase())) return;
    sent[name] = value;
    logged[name.toLowerCase()] = loggedValue!;
  }

  for (const [name, value] of Object.entries(message.signatureHeaders())) add(name, value);
  const customType = Object.entries(custom).find(([name]) => name.toLowerCase() === 'content-type')?.[1];
  add('content-type', mediaType ?? customType ?? 'application/json');
  add('traceparent', traceparent);
  add('tracestate', traceparent && tracestate);
  for (const [name, value] of Object.entries(message.scripted?.headers ?? {})) add(name, value, MASK);
  for (const [name, value] of Object.entries(custom)) add(name, value, MASK);
  return { sent, logged };
}
