import { randomBytes } from 'node:crypto';
import type { Actor } from '../../domain/actor';
import { Masked } from '../../domain/audit';
import { covers, EVERY_TYPE } from '../../domain/event/scopes';
import { newId } from '../../domain/ids';
import { DEFAULT_TENANT, tenantNamedBy, tenantNotFound } from '../../domain/principal';
import { invalid, notFound, Problem } from '../../domain/problem';
import { formatTime } from '../../domain/time';
import { type ApiKey, findKeyOrLink, hashKey, lockKey, saveKey } from '../../store/queries/accounts/api-keys';
import { alertIfEnded } from '../../store/queries/accounts/owner-keys';
import { lockTenant, reviseTenant } from '../../store/queries/accounts/tenants';
import type { Store } from '../../store/store';
import { change } from '../change';

type KeyChanges = Partial<Pick<ApiKey, 'name' | 'scopes' | 'expires_at'>>;

/** A key's record, beside its text, which is not stored. */
export interface IssuedKey {
  record: ApiKey;
  key: string;
}

const newKeyText = () => `hl_${randomBytes(32).toString('base64url')}`;

export function issueKey(given: Pick<ApiKey, 'role' | 'tenant_id'> & Partial<ApiKey>): IssuedKey {
  const key = newKeyText();
  const defaults = { name: null, scopes: EVERY_TYPE, portal: 0, read_only: 0, expires_at: null } as const;
  return { key, record: { ...defaults, ...given, id: newId('key'), hash: hashKey(key), revoked_at: null } };
}

function auditedValues({ name, role, scopes, hash, expires_at, revoked_at }: ApiKey) {
  const times = { expires_at: formatTime(expires_at), revoked_at: formatTime(revoked_at) };
  return { name, role, scopes, key: new Masked(hash), ...times };
}

/** These roles span all tenants and all event types. */
function checkRole({ role, tenant_id, scopes }: ApiKey): void {
  if (role === 'tenant' || role === 'publisher') return;
  if (tenant_id) throw invalid('tenant_id', `does not go with the role ${role}, which spans all tenants`);
  if (!covers(scopes, EVERY_TYPE)) throw invalid('scopes', `cannot narrow the role ${role}, which spans all types`);
}

export function createKey(
  store: Store,
  actor: Actor,
  given: KeyChanges & Pick<ApiKey, 'role'> & { tenant_id?: string | null },
): Promise<IssuedKey> {
  return change(store, actor, 'api_key.created', async (tx, now) => {
    const tenant_id = tenantNamedBy(actor, given.tenant_id) ?? (given.role === 'tenant' ? DEFAULT_TENANT : null);
    const issued = issueKey({ ...given, tenant_id });
    const { record } = issued;
    if ((record.expires_at ?? Infinity) <= now) throw invalid('expires_at', 'has passed, so the key would never work');
    checkRole(record);
    if (tenant_id && !(await lockTenant(tx, tenant_id))) throw tenantNotFound(tenant_id);
    saveKey(tx, record);
    return { result: issued, target_id: record.id, tenant_id, after: auditedValues(record) };
  });
}

function editKey(
  store: Store,
  actor: Actor,
  action: 'api_key.updated' | 'api_key.rotated' | 'api_key.revoked' | 'portal_link.revoked',
  id: string,
  edit: (before: ApiKey, now: number) => Partial<ApiKey>,
): Promise<ApiKey> {
  return change(store, actor, action, async (tx, now) => {
    const tenant_id = (await findKeyOrLink(tx, id))?.tenant_id ?? null;
    // Its scopes are part of what its endpoints match.
    if (tenant_id) reviseTenant(tx, tenant_id);
    const before = await lockKey(tx, id);
    const isRevoking = action.endsWith('.revoked');
    if (!before || (before.portal && !isRevoking)) throw notFound('API key', id);
    if (before.revoked_at !== null && !isRevoking)
      throw new Problem('read_only', 'This key was revoked, which is final. Make a new one.');
    const key = { ...before, ...edit(before, now) };
    checkRole(key);
    saveKey(tx, key);
    await alertIfEnded(tx, id, now);
    return { result: key, target_id: id, tenant_id, before: auditedValues(before), after: auditedValues(key) };
  });
}

export function changeKey(store: Store, actor: Actor, id: string, changes: KeyChanges): Promise<ApiKey> {
  return editKey(store, actor, 'api_key.updated', id, () => changes);
}

/** Also revokes a portal link or a session. */
export async function revokeKey(store: Store, actor: Actor, id: string): Promise<void> {
  const seen = await findKeyOrLink(store.db, id);
  const action = seen?.portal && seen.tenant_id ? 'portal_link.revoked' : 'api_key.revoked';
  await editKey(store, actor, action, id, (key, now) => ({ revoked_at: key.revoked_at ?? now }));
}

/** The old text stops working at once. */
export async function rotateKey(store: Store, actor: Actor, id: string): Promise<IssuedKey> {
  const key = newKeyText();
  const record = await editKey(store, actor, 'api_key.rotated', id, ({ expires_at }, now) => {
    if ((expires_at ?? Infinity) > now) return { hash: hashKey(key) };
    throw new Problem(
      'read_only',
      'This key has expired, so its new text would not work. Change its expires_at first.',
    );
  });
  return { record, key };
}
