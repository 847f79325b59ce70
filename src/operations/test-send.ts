import { bodyOf } from '../domain/event';
import { newId } from '../domain/ids';
import { classify } from '../domain/outcome';
import { Problem } from '../domain/problem';
import type { Caller } from '../outbound/caller';
import { type Attempt, attemptOf } from '../store/attempts';
import { findEventType } from '../store/event-types';
import type { LaneView } from '../store/lanes';
import type { Store } from '../store/store';

const SAMPLE = { type: 'hookline.test', data: '{"message":"This is a test from Hookline."}' };

/** Test sends take no turn in the queue, so this is what keeps one tenant from using up the process's sockets. */
const MOST_OPEN_FOR_A_TENANT = 16;
const openTests = new Set<{ tenantId: string }>();

/** Takes one of the tenant's places in this process, and gives the function that frees it. */
function takePlace(tenantId: string): () => void {
  if ([...openTests].filter((test) => test.tenantId === tenantId).length >= MOST_OPEN_FOR_A_TENANT) {
    throw new Problem('unavailable', `${MOST_OPEN_FOR_A_TENANT} of this tenant's test sends still wait for an answer.`);
  }
  const test = { tenantId };
  openTests.add(test);
  return () => openTests.delete(test);
}

/** Sends a sample once. Nothing is stored, so it counts toward no rule. `data` is JSON text. */
export async function sendTest(
  { store, caller }: { store: Store; caller: Caller },
  { endpoint, policy: { rules } }: LaneView,
  { type = SAMPLE.type, data }: { type?: string; data?: string },
): Promise<Attempt & { request_body: string }> {
  const event = { id: newId('evt'), type, occurred_at: Date.now() };
  const body = bodyOf(event, data ?? (await findEventType(store.db, type))?.example ?? SAMPLE.data, rules.envelope);
  const freePlace = takePlace(endpoint.tenant_id);
  const exchange = await caller
    .call(endpoint.receiver, {
      wire: rules.wire,
      eventId: event.id,
      body,
      attemptNumber: 1,
      retryReason: null,
      traceparent: null,
      connectTimeoutMs: rules.connect_timeout,
      timeoutMs: rules.timeout,
    })
    .catch((error: Error) => {
      throw new Problem('unavailable', `The call could not be made: ${error.message}`);
    })
    .finally(freePlace);
  return { ...attemptOf(exchange, 1, classify(exchange.answer, rules)), request_body: body };
}
