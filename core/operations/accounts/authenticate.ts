import type { Principal } from '../../domain/principal';
import { isLive } from '../../domain/endpoint/endpoint';
import { Problem } from '../../domain/problem';
import { EVERY_TYPE } from '../../domain/event/scopes';
import { findKeysByHash, hashKey } from '../../store/queries/accounts/api-keys';
import { batched } from '../../store/batched';
import type { Database } from '../../store/database';

const OPERATOR: Principal = {
  role: 'admin',
  key_id: null,
  tenant_id: null,
  scopes: EVERY_TYPE,
  portal: false,
  read_only: false,
  expires_at: null,
};

/** No key is cached, so a revocation holds from the next call on. Calls that arrive together share one query. */
export function createAuthenticate(db: Database, adminKey: string): (key: string) => Promise<Principal> {
  // Hashes are compared, so the time that it takes tells nothing of the key.
  const adminHash = hashKey(adminKey);
  const find = batched(
    async (hashes: string[]) => {
      const keys = new Map((await findKeysByHash(db, [...new Set(hashes)])).map((key) => [key.hash, key]));
      return hashes.map((hash) => keys.get(hash));
    },
    { maxWeight: 500 },
  );

  return async function authenticate(text) {
    const hash = hashKey(text);
    if (hash === adminHash) return OPERATOR;
    const key = await find(hash);
    if (!key) throw new Problem('unauthorized', 'This API key is not known.');
    if (!isLive(key, Date.now())) {
      const fate = key.revoked_at === null ? 'has expired' : 'was revoked';
      throw new Problem('unauthorized', `This ${key.portal ? 'link' : 'API key'} ${fate}.`);
    }
    const { role, id, tenant_id, scopes, expires_at } = key;
    return {
      role,
      key_id: id,
      tenant_id,
      scopes,
      portal: key.portal === 1,
      read_only: key.read_only === 1,
      expires_at,
    };
  };
}
