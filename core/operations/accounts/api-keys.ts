import { randomBytes } from 'node:crypto';
import { DEFAULT_TENANT, tenantNotFound } from '../../domain/principal';
import { newId } from '../../domain/ids';
import { invalid, notFound, Problem } from '../../domain/problem';
import { covers, EVERY_TYPE } from '../../domain/event/scopes';
import { type ApiKey, findKey, hashKey, lockKey, saveKey } from '../../store/queries/accounts/api-keys';
import type { Store } from '../../store/store';
import { lockTenant, reviseTenant } from '../../store/queries/accounts/tenants';

type NewKey = Pick<ApiKey, 'role'> & Partial<Omit<ApiKey, 'id' | 'hash' | 'revoked_at'>>;

const newKeyText = () => `hl_${randomBytes(32).toString('base64url')}`;

function checkRole({ role, tenant_id, scopes }: ApiKey): void {
  if (role !== 'admin') return;
  if (tenant_id) throw invalid('tenant_id', 'does not go with the role admin, which spans all tenants');
  if (!covers(scopes, EVERY_TYPE)) throw invalid('scopes', 'cannot narrow the role admin, which may do everything');
}

/** Gives the key's text, which is not stored, beside its record. */
export function createKey(store: Store, given: NewKey): Promise<{ record: ApiKey; key: string }> {
  const key = newKeyText();
  const tenant_id = given.tenant_id ?? (given.role === 'tenant' ? DEFAULT_TENANT : null);
  const defaults = {
    name: null,
    scopes: EVERY_TYPE,
    portal: 0,
    read_only: 0,
    expires_at: null,
    revoked_at: null,
  } as const;
  const record: ApiKey = { ...defaults, ...given, id: newId('key'), tenant_id, hash: hashKey(key) };
  checkRole(record);
  return store.db.transaction(async (tx) => {
    if (tenant_id && !(await lockTenant(tx, tenant_id))) {
      throw record.portal ? notFound('tenant', tenant_id) : tenantNotFound(tenant_id);
    }
    saveKey(tx, record);
    return { record, key };
  });
}

export function changeKey(store: Store, id: string, changes: Partial<ApiKey>): Promise<ApiKey> {
  return store.db.transaction(async (tx) => {
    const tenantId = (await findKey(tx, id))?.tenant_id;
    // Its scopes are part of what its endpoints match.
    if (tenantId) reviseTenant(tx, tenantId);
    const before = await lockKey(tx, id);
    if (!before) throw notFound('API key', id);
    if (before.revoked_at !== null) {
      if (changes.revoked_at) return before;
      throw new Problem('read_only', 'This key was revoked, which is final. Make a new one.');
    }
    const key = { ...before, ...changes };
    checkRole(key);
    saveKey(tx, key);
    return key;
  });
}

/** The old text stops working at once. */
export async function rotateKey(store: Store, id: string): Promise<{ record: ApiKey; key: string }> {
  const key = newKeyText();
  return { record: await changeKey(store, id, { hash: hashKey(key) }), key };
}
