import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto';

export interface Cipher {
  /** Made anew with each key, so it also tells one key from the next. */
  readonly salt: string;
  /** `owner` is authenticated with the text, so that a sealed value cannot be moved to another row. */
  seal(plain: string, owner: string): string;
  /** Throws when the key or the owner is not the one that sealed it. */
  open(sealed: string, owner: string): string;
}

const ALGORITHM = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export function createCipher(encryptionKey: string, salt: string): Cipher {
  return { salt, ...cipherOfKey(scryptSync(encryptionKey, salt, 32)) };
}

/** `key` is 32 random bytes. */
export function cipherOfKey(key: Buffer): Omit<Cipher, 'salt'> {
  return {
    seal(plain, owner) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(ALGORITHM, key, nonce).setAAD(Buffer.from(owner));
      return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]).toString('base64');
    },
    open(sealed, owner) {
      const bytes = Buffer.from(sealed, 'base64');
      try {
        const decipher = createDecipheriv(ALGORITHM, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
        decipher.setAAD(Buffer.from(owner)).setAuthTag(bytes.subarray(-TAG_BYTES));
        return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
      } catch (cause) {
        const advice = 'If the encryption key has been changed, restart this process with the new one.';
        throw new Error(`The secrets of ${owner} cannot be decrypted. ${advice}`, { cause });
      }
    },
  };
}
