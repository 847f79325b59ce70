import { type Actor, withAllRights } from '../../domain/actor';
import { HOUR } from '../../domain/duration';
import { forbidden } from '../../domain/principal';
import { formatTime } from '../../domain/time';
import { lockKey, saveKey } from '../../store/queries/accounts/api-keys';
import type { Store } from '../../store/store';
import { change } from '../change';
import { issueKey } from './api-keys';

/** Someone whom the provider no longer lets in keeps their access for at most this long. */
const SESSION_MS = 12 * HOUR;

/** For a person whom the identity provider has vouched for. Gives a key that expires, and is not listed among the keys. */
export function startSession(store: Store, name: string, role: 'admin' | 'viewer'): Promise<string> {
  const expires_at = store.clock.now() + SESSION_MS;
  const { record, key } = issueKey({ role, tenant_id: null, name, portal: 1, expires_at });
  const user: Actor = { ...withAllRights('user', name), role, key_id: record.id };
  return change(store, user, 'session.started', async (tx) => {
    saveKey(tx, record);
    return { result: key, target_id: record.id, tenant_id: null, after: { role, expires_at: formatTime(expires_at) } };
  });
}

export function endSession(store: Store, actor: Actor): Promise<void> {
  if (actor.type !== 'user') throw forbidden('This is a key, not a session. DELETE /v1/api-keys/{id} revokes a key.');
  return change(store, actor, 'session.ended', async (tx, now) => {
    const session = (await lockKey(tx, actor.key_id!))!;
    saveKey(tx, { ...session, revoked_at: now });
    return { result: undefined, target_id: session.id, tenant_id: null };
  });
}
