// `Idempotency-Key`. The key is claimed in the commit of the change itself, so a change is never made twice. The
// response is stored just after that commit, encrypted, since it may hold a new secret.
import { hash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Actor, IdempotencyClaim } from '../domain/actor';
import { DAY, SECOND } from '../domain/duration';
import { Problem } from '../domain/problem';
import type { Transaction } from '../store/database';
import {
  claimIdempotencyKey,
  findIdempotencyKey,
  saveIdempotentResponse,
} from '../store/queries/accounts/idempotency-keys';
import type { Store } from '../store/store';

const KEPT_FOR_MS = DAY;
/** A response that is still missing this long after its change was lost with its process. */
const RESPONSE_DUE_MS = 10 * SECOND;
const POLL_MS = 50;

class KeyTaken extends Error {}

/** Throws if another request has the key, which rolls the transaction back. `once` catches that. */
export async function claimKey(tx: Transaction, claim: IdempotencyClaim, now: number): Promise<void> {
  if (!(await claimIdempotencyKey(tx, claim, now, now + KEPT_FOR_MS))) throw new KeyTaken();
}

export interface KeyedRequest {
  key: string;
  /** The call and the ids in its path. A key used for another call is another key. */
  call: string;
  /** The query and the body, as text. A repeat must have the same. */
  input: string;
}

const conflict = (detail: string) => new Problem('idempotency_conflict', detail, 'Idempotency-Key');

/** The response to the first request with this key, or null if none has made a change. */
async function firstResponse<Response>(store: Store, id: string, fingerprint: string): Promise<Response | null> {
  for (let waitedMs = 0; ; waitedMs += POLL_MS) {
    const now = store.clock.now();
    const row = await findIdempotencyKey(store.db, id, now);
    if (!row) return null;
    if (row.sealed_response !== null) {
      const stored = JSON.parse(store.cipher.open(row.sealed_response, id));
      if (stored.fingerprint === fingerprint) return stored.response;
      throw conflict('This Idempotency-Key was already used for a different request. Use a new key for each request.');
    }
    if (Math.max(waitedMs, now - row.created_at) >= RESPONSE_DUE_MS) {
      throw conflict(
        `The request with this Idempotency-Key was carried out, but its response was lost. Get ${row.target_id} for the result.`,
      );
    }
    await sleep(POLL_MS);
  }
}

/**
 * Runs `request` unless this actor has made a change under the same key in the last 24 hours, and otherwise gives that
 * request's response. `request` must pass the actor that it is given to its operations. A request that was refused, or
 * that changed nothing through `change`, does not use up its key.
 */
export async function once<Who extends Actor, Response extends object>(
  store: Store,
  actor: Who,
  { key, call, input }: KeyedRequest,
  request: (actor: Who) => Promise<Response>,
): Promise<{ response: Response; isRepeat: boolean }> {
  const claim = { id: hash('sha256', JSON.stringify([actor.key_id, call, key])), request_id: randomUUID() };
  const fingerprint = hash('sha256', input);
  for (;;) {
    const first = await firstResponse<Response>(store, claim.id, fingerprint);
    if (first) return { response: first, isRepeat: true };
    try {
      const response = await request({ ...actor, idempotency: claim });
      const text = JSON.stringify({ fingerprint, response });
      // The change is made, so the caller must get its response even if the store fails now.
      await store.db.transaction(async (tx) => saveIdempotentResponse(tx, store.cipher, claim, text)).catch(() => {});
      return { response, isRepeat: false };
    } catch (error) {
      if (!(error instanceof KeyTaken)) throw error;
    }
  }
}
