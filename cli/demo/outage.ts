import { setTimeout as sleep } from 'node:timers/promises';
import type { Endpoint, Hookline } from '../../client';
import { MINUTE, SECOND } from '../../core/domain/duration';
import { counted } from '../terminal/output';
import type { Switchable } from './receivers';

const FAILURES_TO_OPEN = 5;
/** With probes after 2, 4 and 8 seconds, the receiver is down for long enough to open the console and look. */
const FAILED_PROBES = 3;
const BETWEEN_OUTAGES_MS = 2 * MINUTE;

/** Gives the id of the endpoint whose receiver has outages. It keeps `standard`'s retries, with a quicker breaker. */
export async function addOutageEndpoint(hookline: Hookline, origin: string): Promise<string> {
  const circuit_breaker = { after: FAILURES_TO_OPEN, min_wait: '2s', max_wait: '10s' };
  await hookline.policies.put('demo-outage', { extends: 'standard', circuit_breaker });
  const fields = { tenant_id: 'acme', description: 'Fulfilment', policy: 'demo-outage' };
  return (await hookline.endpoints.create({ ...fields, url: `${origin}/fulfilment` })).id;
}

interface OutageOptions {
  hookline: Hookline;
  endpointId: string;
  receiver: Switchable;
  signal: AbortSignal;
}

/** Takes the receiver down and brings it back, again and again, and prints what Hookline does about it. */
export async function playOutages({ hookline, endpointId, receiver, signal }: OutageOptions): Promise<never> {
  const tell = (line: string) => console.error(`${new Date().toLocaleTimeString('en-GB')}  ${line}`);
  const pending = ({ backlog }: Endpoint) => counted(backlog.pending, 'delivery', 'deliveries');

  async function waitUntil(condition: (endpoint: Endpoint) => boolean): Promise<Endpoint> {
    for (;;) {
      const endpoint = await hookline.endpoints.get(endpointId);
      if (condition(endpoint)) return endpoint;
      await sleep(SECOND / 4, null, { signal });
    }
  }

  for (;;) {
    receiver.isDown = true;
    tell("Fulfilment's receiver is down, and responds with 502.");
    let endpoint = await waitUntil(({ circuit }) => circuit.next_probe_at !== null);
    tell(
      `Its circuit is open, after ${FAILURES_TO_OPEN} failures in a row. Retries are held; new events get one attempt.`,
    );

    for (let probes = 0; probes < FAILED_PROBES; probes++) {
      const dueAt = endpoint.circuit.next_probe_at;
      // A probe that is under way moves the time too, so it has failed only once no call is open.
      endpoint = await waitUntil(
        ({ circuit, backlog }) => ![null, dueAt].includes(circuit.next_probe_at) && backlog.in_flight === 0,
      );
      tell(`A probe has failed, and used no attempt. Waiting: ${pending(endpoint)}.`);
    }

    receiver.isDown = false;
    tell('The receiver is back. The next probe or new event will find that out.');
    await waitUntil(({ circuit, backlog }) => circuit.state === 'closed' && backlog.pending === 0);
    tell('Fulfilment has caught up: its circuit is closed, and nothing is pending.');
    await sleep(BETWEEN_OUTAGES_MS, null, { signal });
  }
}
