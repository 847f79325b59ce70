import { isLive } from '../../domain/endpoint/endpoint';
import { POLL_TOKEN_PREFIX } from '../../domain/endpoint/pull';
import { ADMIN_KEY, type Principal } from '../../domain/principal';
import { Problem } from '../../domain/problem';
import { batched } from '../../store/batched';
import { findKeysByHash, hashKey } from '../../store/queries/accounts/api-keys';
import type { Store } from '../../store/store';

/** Gives the principal that a key's text stands for, or throws a Problem. */
export type Authenticate = (key: string) => Promise<Principal>;

const NOUNS = { api_key: 'API key', portal_link: 'link', user: 'session' };

/** No key is cached, so a revocation holds from the next call on. Calls that arrive together share one query. */
export function createAuthenticate({ db, clock }: Store, adminKey: string): Authenticate {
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
    if (hash === adminHash) return ADMIN_KEY;
    if (text.startsWith(POLL_TOKEN_PREFIX))
      throw new Problem('unauthorized', 'A poll token can only poll its endpoint. This call needs an API key.');
    const key = await find(hash);
    if (!key) throw new Problem('unauthorized', 'This API key is not known.');
    const type = !key.portal ? 'api_key' : key.tenant_id === null ? 'user' : 'portal_link';
    if (!isLive(key, clock.now())) {
      const fate = key.revoked_at === null ? 'has expired' : 'was revoked';
      throw new Problem('unauthorized', `This ${NOUNS[type]} ${fate}.`);
    }
    const { id, name, role, tenant_id, scopes, expires_at } = key;
    return { type, name, key_id: id, role, tenant_id, scopes, read_only: key.read_only === 1, expires_at };
  };
}
