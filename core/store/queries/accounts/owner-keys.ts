// An endpoint stops receiving when the key that owns it is revoked or expires. These queries raise its alert.
import type { Database, Transaction } from '../../database';
import { sql } from '../../sql';
import { raiseOwnerKeyEnded } from '../endpoints/alerts';

const KEYS_AT_ONCE = 20;

/** Does nothing if the key is live, or if its end has been alerted already. */
export async function alertIfEnded(tx: Transaction, keyId: string, now: number): Promise<void> {
  const [key] = await tx.all<{ revoked_at: number | null }>(sql`
    update api_keys set alert_at = null where id = ${keyId} and alert_at <= ${now} returning revoked_at`);
  if (!key) return;
  const endpoints = await tx.all<{ id: string; tenant_id: string }>(
    sql`select id, tenant_id from endpoints where owner_key_id = ${keyId} and status <> 'deleted'`,
  );
  const fate = key.revoked_at === null ? 'expired' : 'was revoked';
  const message = `The API key that owned this endpoint ${fate}. Deliveries fail while an endpoint's owner is not a working key.`;
  for (const endpoint of endpoints) raiseOwnerKeyEnded(tx, endpoint, message, now);
}

/** True when there may be more. */
export async function alertEndedOwnerKeys(db: Database, now: number): Promise<boolean> {
  const keys = await db.all<{ id: string }>(
    sql`select id from api_keys where alert_at <= ${now} limit ${KEYS_AT_ONCE}`,
  );
  for (const { id } of keys) await db.transaction((tx) => alertIfEnded(tx, id, now));
  return keys.length === KEYS_AT_ONCE;
}
