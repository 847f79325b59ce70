import { type Action, ACTION_ROLES } from '../domain/actions';
import type { Actor } from '../domain/actor';
import { differenceOf, type Values } from '../domain/audit';
import { newId } from '../domain/ids';
import { stringifyExactJson } from '../domain/json/exact-json';
import { requireRole, requireWritable } from '../domain/principal';
import { notFound } from '../domain/problem';
import type { Transaction } from '../store/database';
import { insertAuditEntry } from '../store/queries/accounts/audit';
import { saveIdempotencyTarget } from '../store/queries/accounts/idempotency-keys';
import type { Store } from '../store/store';
import { claimKey } from './idempotency';

/** What an operation did: its result, and what the audit log needs to know. */
export interface Changed<Result> {
  result: Result;
  target_id: string;
  /** Null for what all tenants share. */
  tenant_id: string | null;
  /** Left out for something new. With both `before` and `after`, an entry is written only if they differ. */
  before?: Values | null;
  /** Left out for something removed. */
  after?: Values | null;
}

/** `change` checks this too. Call it first where an operation does costly work before its transaction. */
export function requireRight(actor: Actor, action: Action): void {
  requireRole(actor, ACTION_ROLES[action]);
  requireWritable(actor);
}

/**
 * Every change that an actor asks for goes through here. It checks the actor's rights, and commits `work`, its audit
 * entry and the request's idempotency key together. `work` may run twice, so it must change nothing outside the store.
 */
export async function change<Result>(
  store: Store,
  actor: Actor,
  action: Action,
  work: (tx: Transaction, now: number) => Promise<Changed<Result>>,
): Promise<Result> {
  requireRight(actor, action);
  return store.db.transaction(async (tx) => {
    const now = store.clock.now();
    if (actor.idempotency) await claimKey(tx, actor.idempotency, now);
    const { result, target_id, tenant_id, before = null, after = null } = await work(tx, now);
    // Operations find their targets through the actor, so this only stops one that forgot to.
    if (actor.tenant_id !== null && actor.tenant_id !== tenant_id) throw notFound(action.split('.')[0]!, target_id);
    if (actor.idempotency) saveIdempotencyTarget(tx, actor.idempotency.id, target_id, tenant_id);

    const difference = differenceOf(before, after);
    if (difference) {
      insertAuditEntry(tx, {
        id: newId('aud'),
        at: store.clock.now(),
        actor_type: actor.type,
        actor_id: actor.key_id,
        actor_name: actor.name,
        actor_role: actor.role,
        action,
        target_id,
        tenant_id,
        old_values: difference.old && stringifyExactJson(difference.old),
        new_values: difference.new && stringifyExactJson(difference.new),
      });
    }
    return result;
  });
}
