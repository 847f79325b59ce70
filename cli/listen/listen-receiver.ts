import type { IncomingHttpHeaders, RequestListener } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { type Verifier, WebhookVerificationError, type Wire } from '../../client/verify';
import { type ResolvedWire, resolveWires, WIRE_NAMES } from '../../client/verify-definition';
import { findWire, readValues } from '../../client/verify-headers';
import { type OutputOptions, print, printBlock, shortTime, show } from '../terminal/output';

export interface ReceiverOptions extends OutputOptions {
  /** How many requests to fail for each event; `true` is all. */
  fail?: number | true;
  status?: number;
  retryAfter?: number;
  delay?: number;
}

/** How requests are signed, if that is known, and how to check them, unless nothing is to be checked. */
export interface Signing {
  wire: Wire | undefined;
  verify: Verifier | null;
}

interface Arrival {
  received_at: string;
  event_id: string | null;
  /** Null when nothing is verified. */
  verified: boolean | null;
  error: string | null;
  /** How many genuine requests have come for this event, this one included. */
  request_number: number;
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

function faultIn(verify: Verifier | null, body: Buffer, headers: IncomingHttpHeaders): string | null {
  try {
    verify?.(body, headers);
    return null;
  } catch (error) {
    if (error instanceof WebhookVerificationError) return error.message;
    throw error;
  }
}

/** From the wire's header or, for a wire that has none, from the envelope. Empty if neither has it. */
function eventIdOf(wires: ResolvedWire[], body: Buffer, headers: IncomingHttpHeaders): string {
  const wire = findWire(headers, wires);
  return (wire && readValues(headers, wire).id) ?? /^\{"id":"([^"]+)"/.exec(body.toString())?.[1] ?? '';
}

function printArrival({ received_at, event_id, verified, error, request_number, status, body }: Arrival): void {
  const verdict = error ? `REFUSED: ${error}` : verified ? 'verified' : 'not verified';
  const repeat = request_number > 1 ? `, request ${request_number}` : '';
  const line = `${shortTime(received_at)}  ${event_id ?? '(no event id)'}  ${verdict}${repeat}  answered ${status}`;
  print(line, status < 300 ? 'green' : 'red');
  if (body) printBlock(body);
}

/** Prints each request, and responds with 204, 400 if it is not genuine, or the failure that was asked for. */
export function createReceiver({ wire, verify }: Signing, options: ReceiverOptions): RequestListener {
  const { status: failureStatus = 500, retryAfter, delay = 0 } = options;
  const fail = options.fail ?? (options.status !== undefined || retryAfter !== undefined);
  const failures = fail === true ? Infinity : Number(fail);
  const wires = resolveWires(wire ?? WIRE_NAMES);
  const requestCounts = new LRUCache<string, number>({ max: 100_000 });

  return async (request, response) => {
    const { headers } = request;
    const body = await buffer(request).catch(() => null);
    if (!body) return;
    const eventId = eventIdOf(wires, body, headers);
    const error = faultIn(verify, body, headers);
    const number = (requestCounts.get(eventId) ?? 0) + (error ? 0 : 1);
    requestCounts.set(eventId, number);
    const isFailing = !error && number <= failures;
    const arrival: Arrival = {
      received_at: new Date().toJSON(),
      event_id: eventId || null,
      verified: verify && !error,
      error,
      request_number: number,
      status: error ? 400 : isFailing ? failureStatus : 204,
      headers,
      body: body.toString(),
    };
    show(options, arrival, () => printArrival(arrival));

    await sleep(delay);
    if (isFailing && retryAfter !== undefined) response.setHeader('retry-after', retryAfter);
    response.writeHead(arrival.status).end(isFailing ? 'hookline listen was told to fail' : (error ?? ''));
  };
}
