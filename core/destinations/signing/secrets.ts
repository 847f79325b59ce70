import { createPrivateKey, createPublicKey, randomBytes, type KeyObject } from 'node:crypto';
import type { SigningMethod, Wire } from '../../domain/endpoint/receiver';

const HMAC_PREFIX = 'whsec_';
const PRIVATE_KEY_PREFIX = 'whsk_';
const PUBLIC_KEY_PREFIX = 'whpk_';
const KEY_BYTES = 32;
/** The DER that precedes an ed25519 seed in PKCS #8 (RFC 8410). */
const PKCS8_HEADER = Buffer.from('302e020100300506032b657004220420', 'hex');

export function newSecret(method: SigningMethod): string {
  return (method === 'ed25519' ? PRIVATE_KEY_PREFIX : HMAC_PREFIX) + randomBytes(KEY_BYTES).toString('base64');
}

/** Null if an endpoint may sign with this secret, else why not. The secret is never quoted. */
export function secretRefusal(secret: string, { wire, method }: { wire: Wire; method: SigningMethod }): string | null {
  if (secret !== secret.trim()) return 'The secret starts or ends with a space or a line break';
  if (secret.startsWith(PUBLIC_KEY_PREFIX)) return 'A whpk_ key is public: it verifies, and cannot sign';
  if (method === 'ed25519') {
    return wire === 'standard' ? privateKeyRefusal(secret) : `ed25519 signing needs the standard wire, not ${wire}`;
  }
  if (secret.startsWith(PRIVATE_KEY_PREFIX)) return 'A whsk_ key needs "signing": "ed25519"';
  if (wire === 'standard' || secret.startsWith(HMAC_PREFIX)) return encodedSecretRefusal(secret);
  return /^\P{C}{16,256}$/u.test(secret) ? null : 'The secret must be 16 to 256 printable characters';
}

/** The `whpk_…` key that verifies what a `whsk_…` key signs; null for an HMAC secret. */
export function publicKeyOf(secret: string): string | null {
  const privateKey = privateKeyOf(secret);
  return privateKey && PUBLIC_KEY_PREFIX + publicBytesOf(privateKey).toString('base64');
}

/** The ed25519 key in a `whsk_…` secret; null for any other. */
export function privateKeyOf(secret: string): KeyObject | null {
  const bytes = bytesAfter(PRIVATE_KEY_PREFIX, secret);
  if (!bytes || bytes.length < KEY_BYTES) return null;
  const key = Buffer.concat([PKCS8_HEADER, bytes.subarray(0, KEY_BYTES)]);
  return createPrivateKey({ key, format: 'der', type: 'pkcs8' });
}

/** The HMAC key on the standard wire. A secret that was made for another wire signs with its own text. */
export function standardHmacKeyOf(secret: string): Buffer {
  return bytesAfter(HMAC_PREFIX, secret) ?? Buffer.from(secret);
}

function encodedSecretRefusal(secret: string): string | null {
  const rule = 'The secret must be whsec_ followed by the base64 of 24 to 64 bytes';
  const bytes = bytesAfter(HMAC_PREFIX, secret);
  if (!bytes) return secret.startsWith(HMAC_PREFIX) ? `${rule}, and what follows is not padded base64` : rule;
  return bytes.length >= 24 && bytes.length <= 64 ? null : `${rule}, and this one has ${bytes.length}`;
}

/** libsodium and Go write a private key as the seed followed by the public key, so that form is taken too. */
function privateKeyRefusal(secret: string): string | null {
  const bytes = bytesAfter(PRIVATE_KEY_PREFIX, secret);
  const privateKey = privateKeyOf(secret);
  if (bytes && privateKey) {
    const rest = bytes.subarray(KEY_BYTES);
    if (rest.length === 0 || rest.equals(publicBytesOf(privateKey))) return null;
  }
  return 'An ed25519 secret must be whsk_ followed by the base64 of a 32-byte seed, alone or with its public key';
}

function publicBytesOf(privateKey: KeyObject): Buffer {
  return createPublicKey(privateKey).export({ format: 'der', type: 'spki' }).subarray(-KEY_BYTES);
}

/** Strict, since `Buffer.from` skips what is not base64 and receivers' verifiers do not. */
function bytesAfter(prefix: string, secret: string): Buffer | null {
  if (!secret.startsWith(prefix)) return null;
  const text = secret.slice(prefix.length);
  return text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text) ? Buffer.from(text, 'base64') : null;
}
