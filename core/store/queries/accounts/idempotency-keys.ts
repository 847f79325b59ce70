import type { IdempotencyClaim } from '../../../domain/actor';
import type { Cipher } from '../../cipher';
import { first, type Reader, type Transaction } from '../../database';
import { sealedIfCurrent } from '../../encryption-key';
import { sql } from '../../sql';

/** A request that made a change under an `Idempotency-Key`. */
export interface IdempotencyKey extends IdempotencyClaim {
  target_id: string | null;
  tenant_id: string | null;
  /** Null from the commit of the change until its response has been stored. */
  sealed_response: string | null;
  created_at: number;
  expires_at: number;
}

export function findIdempotencyKey(reader: Reader, id: string, now: number): Promise<IdempotencyKey | undefined> {
  return first(reader, sql`select * from idempotency_keys where id = ${id} and expires_at > ${now}`);
}

/** False when another request has the key. If that one has not committed yet, this waits to see whether it does. */
export async function claimIdempotencyKey(
  tx: Transaction,
  { id, request_id }: IdempotencyClaim,
  now: number,
  expiresAt: number,
): Promise<boolean> {
  const claimed = await tx.all(sql`
    insert into idempotency_keys (id, request_id, created_at, expires_at)
    values (${id}, ${request_id}, ${now}, ${expiresAt})
    on conflict (id) do update set request_id = excluded.request_id, sealed_response = null,
      created_at = excluded.created_at, expires_at = excluded.expires_at
    where idempotency_keys.request_id = excluded.request_id or idempotency_keys.expires_at <= excluded.created_at
    returning id`);
  return claimed.length > 0;
}

export function saveIdempotencyTarget(tx: Transaction, id: string, targetId: string, tenantId: string | null): void {
  tx.run(sql`update idempotency_keys set target_id = ${targetId}, tenant_id = ${tenantId} where id = ${id}`);
}

/** Does nothing unless this request has claimed the key. */
export function saveIdempotentResponse(tx: Transaction, cipher: Cipher, claim: IdempotencyClaim, text: string): void {
  tx.run(sql`
    update idempotency_keys set sealed_response = ${sealedIfCurrent(cipher, text, claim.id)}
    where id = ${claim.id} and request_id = ${claim.request_id}`);
}
