// Which key a store is encrypted with. The store keeps a salt and a value sealed with the key, by which it knows it.
import { randomBytes } from 'node:crypto';
import { findTable } from './backup/tables';
import { type Cipher, createCipher } from './cipher';
import type { Database, Transaction } from './database';
import { readMeta, writeMeta } from './queries/meta';
import { lockFormat, StoreRefused } from './migrations/migrate';
import { byDialect, raw, sql } from './sql';

export const KEY_CHECK = 'key_check';

const FOR_SHARE = byDialect({ sqlite: '', postgres: 'for share' });
const RESEALED_AT_ONCE = 500;

export class WrongKey extends StoreRefused {
  constructor() {
    super(
      'HOOKLINE_ENCRYPTION_KEY is not the key that this data was encrypted with. ' +
        'Use that key or, if `hookline change-key` was interrupted, run it again.',
    );
  }
}

function adoptKey(tx: Transaction, encryptionKey: string): Cipher {
  const cipher = createCipher(encryptionKey, randomBytes(16).toString('hex'));
  tx.run(writeMeta(KEY_CHECK, `${cipher.salt}:${cipher.seal('', KEY_CHECK)}`));
  return cipher;
}

function cipherFor(keyCheck: string, encryptionKey: string): Cipher | null {
  const [salt, sealed] = keyCheck.split(':') as [string, string];
  const cipher = createCipher(encryptionKey, salt);
  try {
    cipher.open(sealed, KEY_CHECK);
    return cipher;
  } catch {
    return null;
  }
}

export const isKeyOf = (keyCheck: string, encryptionKey: string) => cipherFor(keyCheck, encryptionKey) !== null;

/** A new store takes the first key that it is opened with. The lock makes processes that start together agree. */
async function lockCipher(tx: Transaction, encryptionKey: string): Promise<Cipher> {
  await lockFormat(tx);
  const keyCheck = await readMeta(tx, KEY_CHECK);
  const cipher = keyCheck ? cipherFor(keyCheck, encryptionKey) : adoptKey(tx, encryptionKey);
  if (!cipher) throw new WrongKey();
  return cipher;
}

export const unlock = (db: Database, encryptionKey: string) => db.transaction((tx) => lockCipher(tx, encryptionKey));

/**
 * The value to write to a sealed column. It is null, which the column refuses, in a process that still has a key that
 * has been replaced. Its lock keeps a change of key from starting before this write has committed.
 */
export function sealedIfCurrent(cipher: Cipher, plain: string, owner: string) {
  return sql`(
    select cast(${cipher.seal(plain, owner)} as text) from meta
    where id = ${KEY_CHECK} and value like ${`${cipher.salt}:%`} ${FOR_SHARE})`;
}

interface Sealed {
  id: string;
  sealed: string;
}

/** Encrypts one column again, whose values are sealed with their rows' ids. Returns how many there were. */
async function reseal(tx: Transaction, table: string, column: string, before: Cipher, after: Cipher): Promise<number> {
  for (let count = 0, lastId = ''; ;) {
    const rows = await tx.all<Sealed>(sql`
      select id, ${raw(column)} as sealed from ${raw(table)}
      where id > ${lastId} and ${raw(column)} is not null order by id limit ${RESEALED_AT_ONCE}`);
    if (rows.length === 0) return count;
    tx.update<Record<string, string>>(
      { name: table, columns: { id: 'text', [column]: 'text' } },
      rows.map(({ id, sealed }) => ({ id, [column]: after.seal(before.open(sealed, id), id) })),
    );
    count += rows.length;
    lastId = rows.at(-1)!.id;
  }
}

/** Encrypts every secret again, in one transaction. Returns how many endpoints that was. */
export function changeKey(db: Database, oldKey: string, newKey: string): Promise<number> {
  return db.transaction(async (tx) => {
    const before = await lockCipher(tx, oldKey);
    const after = adoptKey(tx, newKey);
    // A store that has not been upgraded yet lacks this table.
    if (await findTable(tx, 'idempotency_keys')) await reseal(tx, 'idempotency_keys', 'sealed_response', before, after);
    return reseal(tx, 'endpoints', 'sealed_receiver', before, after);
  });
}
