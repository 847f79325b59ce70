import type { Actor } from '../../domain/actor';
import { forbidden } from '../../domain/principal';
import { notFound } from '../../domain/problem';
import { formatTime } from '../../domain/time';
import { lockKey, revokePortalLinksOf, saveKey } from '../../store/queries/accounts/api-keys';
import { lockTenant } from '../../store/queries/accounts/tenants';
import type { Store } from '../../store/store';
import { change } from '../change';
import { type IssuedKey, issueKey } from './api-keys';

interface NewPortalLink {
  lifeMs: number;
  read_only: boolean;
  /** The customer's user who gets the link, as the audit log will name them. */
  user: string | null;
}

/** A portal link is a tenant key that expires, owns no endpoint and is not listed among the keys. */
export function createPortalLink(
  store: Store,
  actor: Actor,
  tenant_id: string,
  { lifeMs, read_only, user }: NewPortalLink,
): Promise<IssuedKey> {
  return change(store, actor, 'portal_link.created', async (tx, now) => {
    if (!(await lockTenant(tx, tenant_id))) throw notFound('tenant', tenant_id);
    const expires_at = now + lifeMs;
    const fields = { role: 'tenant', portal: 1, read_only: read_only ? 1 : 0, name: user } as const;
    const issued = issueKey({ ...fields, tenant_id, expires_at });
    saveKey(tx, issued.record);
    const after = { actor: user, read_only, expires_at: formatTime(expires_at) };
    return { result: issued, target_id: issued.record.id, tenant_id, after };
  });
}

export function revokePortalLinks(store: Store, actor: Actor, tenant_id: string): Promise<void> {
  return change(store, actor, 'portal_link.revoked_all', async (tx, now) => {
    if (!(await lockTenant(tx, tenant_id))) throw notFound('tenant', tenant_id);
    revokePortalLinksOf(tx, tenant_id, now);
    return { result: undefined, target_id: tenant_id, tenant_id };
  });
}

/** The holder of a link gives it up. */
export function endPortalLink(store: Store, actor: Actor): Promise<void> {
  if (actor.type !== 'portal_link') throw forbidden('Only a portal link can be logged out.');
  return change(store, actor, 'portal_link.ended', async (tx, now) => {
    const link = await lockKey(tx, actor.key_id!);
    if (link) saveKey(tx, { ...link, revoked_at: link.revoked_at ?? now });
    return { result: undefined, target_id: actor.key_id!, tenant_id: actor.tenant_id };
  });
}
