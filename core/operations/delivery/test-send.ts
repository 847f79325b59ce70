import { closeCircuit } from '../../dispatch/circuit';
import type { Actor } from '../../domain/actor';
import { type Endpoint, isLive } from '../../domain/endpoint/endpoint';
import type { Message } from '../../domain/endpoint/receiver';
import { activeScriptOf, describeFailure, type NoRequest, SKIPPED_MESSAGE } from '../../domain/transform/transform';
import { requireCoversEndpoint } from '../../domain/endpoint/rights';
import { publicAddressOf } from '../../domain/endpoint/url-masks';
import { bodyOf } from '../../domain/event/event';
import { newId } from '../../domain/ids';
import type { ErrorClass } from '../../domain/delivery/outcome';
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
import { sendTransformed } from '../transformations/send-transformed';
import { sandboxBusy } from '../transformations/transform-changes';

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
const OWNER_ENDED =
  'No call was made: the API key that owns the endpoint was revoked or has expired, so its deliveries fail. Give it another owner.';

function withNoCall({ receiver }: Endpoint, now: number, error_class: ErrorClass, error_message: string): Attempt {
  const noCall = { duration_ms: 0, destination_type: receiver.destination?.type, remote_ip: null, request_headers: {} };
  const noResponse = { response_status: null, response_headers: null, response_body: null };
  const failure = { error_class, error_message };
  return { number: 1, started_at: now, url: publicAddressOf(receiver), ...noCall, ...noResponse, ...failure };
}

function withNoRequest(endpoint: Endpoint, now: number, noRequest: NoRequest): Attempt {
  if (noRequest.kind === 'busy') throw sandboxBusy();
  if (noRequest.kind === 'skipped') return withNoCall(endpoint, now, 'skipped', SKIPPED_MESSAGE);
  return withNoCall(endpoint, now, 'transform', describeFailure(noRequest));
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
  const sample = data ?? (await findEventType(store.db, type))?.example ?? SAMPLE.data;
  const event = { id: newId('evt'), type, occurred_at: now, tags: null, raw_media_type: null, data: sample };
  const body = bodyOf(event, sample, rules.envelope);
  if (endpoint.owner && !isLive(endpoint.owner, now)) {
    return { ...withNoCall(endpoint, now, 'api_key_inactive', OWNER_ENDED), request_body: body };
  }
  const message: Message = {
    wire: rules.wire,
    eventId: event.id,
    eventType: type,
    deliveryId: newId('dlv'),
    body,
    attemptNumber: 1,
    retryReason: null,
    traceparent: null,
    connectTimeoutMs: rules.connect_timeout,
    timeoutMs: rules.timeout,
  };
  async function send(given: Message) {
    const sent = await destination.send(endpoint.receiver, given);
    return sent.toFetch ? offerTest(store, endpoint.id, given, sent) : sent;
  }
  const freePlace = takePlace(endpoint.tenant_id);
  const sending = activeScriptOf(endpoint.receiver) ? sendTransformed(endpoint, event, message, send) : send(message);
  const exchange = await sending
    .catch((error: Error) => {
      // The cause is on our side, and may name the operator's proxy or settings.
      const cause = isStaff(actor) ? error.message : 'the trouble is with the sender. Try again later.';
      throw new Problem('unavailable', `The call could not be made: ${cause}`);
    })
    .finally(freePlace);
  if ('kind' in exchange) return { ...withNoRequest(endpoint, now, exchange), request_body: '' };
  if (exchange.outcome.kind === 'acknowledged' && queue.circuit) await closeCircuit(store, endpoint.id);
  return { ...attemptOf(exchange, 1, classify(exchange.outcome, rules)), request_body: exchange.scriptedBody ?? body };
}
