import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LRUCache } from 'lru-cache';
import { LOOPBACK } from '../../runtime/embedded-temporal/temporal-ports';

interface SampleResponse {
  status: number;
  body: object;
  headers?: Record<string, string>;
}

type Receiver = (eventId: string) => SampleResponse;

const RECEIVED: SampleResponse = { status: 200, body: { received: true } };

/** How often the flaky receiver refuses each event that it meets, in turn. One of them outlasts its retries. */
const REFUSALS = [2, 0, 0, 1, Infinity, 0, 0, 3, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 0, 0];

/** The 410s that the gone receiver gives. After them it is back, so that its endpoint can be resumed and caught up. */
export const GONE_RESPONSES = 3;

function flaky(): Receiver {
  const refusalsLeft = new LRUCache<string, number>({ max: 1000 });
  let met = 0;
  return (eventId) => {
    const left = refusalsLeft.get(eventId) ?? REFUSALS[met++ % REFUSALS.length]!;
    refusalsLeft.set(eventId, left - 1);
    return left > 0 ? { status: 503, body: { error: 'The ledger database is not responding' } } : RECEIVED;
  };
}

function throttling(): Receiver {
  let calls = 0;
  const tooMany = { status: 429, body: { error: 'Too many requests' }, headers: { 'Retry-After': '5' } };
  return () => (calls++ % 4 === 0 ? tooMany : RECEIVED);
}

function gone(): Receiver {
  let calls = 0;
  return () => (calls++ < GONE_RESPONSES ? { status: 410, body: { error: 'This shop has closed' } } : RECEIVED);
}

/** A receiver that the demo takes down and brings back. */
export interface Switchable {
  isDown: boolean;
}

const DOWN: SampleResponse = { status: 502, body: { error: 'Bad gateway' } };

/** Serves the demo's receivers on loopback, each at the path of its name. They end with the process. */
export async function startSampleReceivers(): Promise<{ origin: string; fulfilment: Switchable }> {
  const fulfilment = { isDown: true };
  const receivers = new Map<string | undefined, Receiver>([
    ['/healthy', () => RECEIVED],
    ['/flaky', flaky()],
    ['/throttling', throttling()],
    ['/gone', gone()],
    ['/fulfilment', () => (fulfilment.isDown ? DOWN : RECEIVED)],
  ]);
  const server = createServer((request, response) => {
    const given = receivers.get(request.url)?.(String(request.headers['webhook-id']));
    const { status, body, headers } = given ?? { status: 404, body: { error: 'No receiver is here' } };
    const reply = () =>
      response.writeHead(status, { 'Content-Type': 'application/json', ...headers }).end(JSON.stringify(body));
    // Real receivers take a while, and the charts should have that to show.
    request.resume().on('end', () => setTimeout(reply, 15 + randomInt(12) ** 2));
  });
  await once(server.listen(0, LOOPBACK).unref(), 'listening');
  return { origin: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`, fulfilment };
}
