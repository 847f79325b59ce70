import {
  deletionsNotForgotten,
  forgetValues,
  removeExpiredIdempotencyKeys,
  removeIdempotencyKeysOf,
  removeOldAuditEntries,
} from '../../store/queries/accounts/audit-removal';
import { alertEndedOwnerKeys } from '../../store/queries/accounts/owner-keys';
import type { Store } from '../../store/store';

/** The audit log goes on saying who did what to a deleted tenant, but keeps none of its data. Yields between steps. */
export async function* forgetDeletedTenants({ db, clock }: Store): AsyncGenerator<void> {
  for (const deletion of await deletionsNotForgotten(db, 'tenant.deleted', clock.now())) {
    while (await removeIdempotencyKeysOf(db, deletion.target_id, deletion.at)) yield;
    yield* forgetValues(db, deletion);
  }
}

export interface AccountRetention {
  /** A deleted endpoint's values stay in the audit log as long as its deliveries stay in theirs. */
  retentionMs: number;
  auditRetentionMs: number;
}

/** One pass over keys and the audit log, in short transactions. Any number of workers may run it at once. */
export async function keepUpAccounts(store: Store, { retentionMs, auditRetentionMs }: AccountRetention) {
  const { db } = store;
  const now = store.clock.now();
  const mayBeMore = [
    await alertEndedOwnerKeys(db, now),
    await removeExpiredIdempotencyKeys(db, now),
    await removeOldAuditEntries(db, now - auditRetentionMs),
  ];
  for await (const _ of forgetDeletedTenants(store));
  const endpoints = await deletionsNotForgotten(db, 'endpoint.deleted', now - retentionMs);
  for (const deletion of endpoints) for await (const _ of forgetValues(db, deletion));
  return mayBeMore.includes(true) || endpoints.length > 0;
}
