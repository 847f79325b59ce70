import { batched } from '../../store/batched';
import { findTenantIdsByUid } from '../../store/queries/accounts/tenants';
import type { Store } from '../../store/store';

/** Gives the id of the tenant that has this uid. Any other name is taken to be an id already, and is not checked. */
export type TenantIdOf = (idOrUid: string) => Promise<string>;

/** Nothing is cached, so a change of uid holds from the next call on. Calls that arrive together share one query. */
export function createTenantIdOf({ db }: Store): TenantIdOf {
  const find = batched(
    async (names: string[]) => {
      const ids = await findTenantIdsByUid(db, [...new Set(names)]);
      return names.map((name) => ids.get(name) ?? name);
    },
    { maxWeight: 500 },
  );
  return async (name) => (name.startsWith('app_') ? name : find(name));
}
