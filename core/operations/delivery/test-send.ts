import { closeCircuit } from '../../dispatch/circuit';
import type { Actor } from '../../domain/actor';
import { type Endpoint, isLive } from '../../domain/endpoint/endpoint';
import { requireCoversEndpoint } from '../../domain/endpoint/rights';
import { publicAddressOf } from '../../domain/endpoint/url-masks';
import { bodyOf } from '../../domain/event/event';
import { newId } from '../../domain/ids';
import { classify } from '../../domain/delivery/retry';
import { isStaff } from '../../domain/principal';
import { Problem } from '../../domain/problem';
import type { Destination } from '../../destinations/destination';
import { type Attempt, attemptOf } from '../../store/queries/deliveries/attempts';
import { findEventType } from '../../store/queries/events/event-types';
import type { QueueView } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';
import { requireRight } from '../change';
import { offerTest } from '../polling/offer-test';

const SAMPLE = { type: 'hookline.test', data: '{"message":"This is a test from Hookline."}' };

/** Test sends take no turn in the queue, so this is what keeps one tenant from using up the process's sockets. */
const MOST_OPEN_FOR_A_TENANT = 16;
const openTests = new Set<{ tenantId: string }>();

/** Takes one of the tenant's places in this process, and gives the function that frees it. */
function takePlace(tenantId: string): () => void {
  if ([...openTests].filter((test) => test.tenantId === tenantId).length >= MOST_OPEN_FOR_A_TENANT) {
    throw new Problem(
      'unavailable',
      `${MOST_OPEN_FOR_A_TENANT} of this tenant's test sends still wait for a response.`,
    );
  }
  const test = { tenantId };
  openTests.add(test);
  return () => openTests.delete(test);
}

/** No delivery can reach such an endpoint, so a test that passed would mislead. */
function refusedForOwner({ receiver }: Endpoint, now: number): Attempt {
  const noCall = { duration_ms: 0, remote_ip: null, request_headers: {} };
  const noResponse = { response_status: null, response_headers: null, response_body: null };
  const error_message =
    'No call was made: the API key that owns the endpoint was revoked or has expired, so its deliveries fail. Give it another owner.';
  const failure = { error_class: 'api_key_inactive', error_message } as const;
  return { number: 1, started_at: now, url: publicAddressOf(receiver), ...noCall, ...noResponse, ...failure };
}

/** Sends a sample once. It is not logged and counts toward no rule, but a success closes an open circuit. `data` is JSON text. */
export async function sendTest(
  { store, destination }: { store: Store; destination: Destination },
  actor: Actor,
  { endpoint, queue, policy: { rules } }: QueueView,
  { type = SAMPLE.type, data }: { type?: string; data?: string },
): Promise<Attempt & { request_body: string }> {
  requireRight(actor, 'endpoint.updated');
  requireCoversEndpoint(actor, endpoint);
  const now = store.clock.now();
  const event = { id: newId('evt'), type, occurred_at: now };
  const body = bodyOf(event, data ?? (await findEventType(store.db, type))?.example ?? SAMPLE.data, rules.envelope);
  if (endpoint.owner && !isLive(endpoint.owner, now)) return { ...refusedForOwner(endpoint, now), request_body: body };
  const freePlace = takePlace(endpoint.tenant_id);
  const labels = { eventId: event.id, eventType: type, deliveryId: newId('dlv'), timeoutMs: rules.timeout };
  const exchange = await destination
    .send(endpoint.receiver, {
      wire: rules.wire,
      ...labels,
      body,
      attemptNumber: 1,
      retryReason: null,
      traceparent: null,
      connectTimeoutMs: rules.connect_timeout,
    })
    .then((sent) => (sent.toFetch ? offerTest(store, endpoint.id, labels, sent) : sent))
    .catch((error: Error) => {
      // The cause is on our side, and may name the operator's proxy or settings.
      const cause = isStaff(actor) ? error.message : 'the trouble is with the sender. Try again later.';
      throw new Problem('unavailable', `The call could not be made: ${cause}`);
    })
    .finally(freePlace);
  if (exchange.outcome.kind === 'acknowledged' && queue.circuit) await closeCircuit(store, endpoint.id);
  return { ...attemptOf(exchange, 1, classify(exchange.outcome, rules)), request_body: body };
}
