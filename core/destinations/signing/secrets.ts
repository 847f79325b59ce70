import { createPrivateKey, createPublicKey, randomBytes, type KeyObject } from 'node:crypto';
import type { SigningMethod, SigningSecret } from '../../domain/endpoint/receiver';
import { definitionsOf, signsWithEd25519, type Wire, type WireDefinition } from '../../domain/signing/wire';

const HMAC_PREFIX = 'whsec_';
const PRIVATE_KEY_PREFIX = 'whsk_';
const PUBLIC_KEY_PREFIX = 'whpk_';
const KEY_BYTES = 32;
/** For a secret that is brought from another sender, whose receiver already has it. */
const MIN_SECRET_LENGTH = 8;
/** The DER that precedes an ed25519 seed in PKCS #8 (RFC 8410). */
const PKCS8_HEADER = Buffer.from('302e020100300506032b657004220420', 'hex');

/** A secret, decoded once for all the calls that it signs. */
export interface SigningKey {
  expiresAt: number | null;
  hmacKeys: Record<WireDefinition['key'], Buffer>;
  privateKey: KeyObject | null;
}

export function newSecret(method: SigningMethod): string {
  return (method === 'ed25519' ? PRIVATE_KEY_PREFIX : HMAC_PREFIX) + randomBytes(KEY_BYTES).toString('base64');
}

/** Null if an endpoint may sign with this secret, else why not. The secret is never quoted. */
export function secretRefusal(secret: string, { wire, method }: { wire: Wire; method: SigningMethod }): string | null {
  if (secret !== secret.trim()) return 'The secret starts or ends with a space or a line break';
  if (secret.startsWith(PUBLIC_KEY_PREFIX)) return 'A whpk_ key is public: it verifies, and cannot sign';
  if (method === 'ed25519') {
    if (signsWithEd25519(wire)) return privateKeyRefusal(secret);
    return "The policy's wire is for HMAC alone: ed25519 needs the standard wire, svix, or one with an ed25519_signature";
  }
  if (secret.startsWith(PRIVATE_KEY_PREFIX)) return 'A whsk_ key needs "signing": "ed25519"';
  const body = withoutPrefix(secret);
  if (body.length < MIN_SECRET_LENGTH) {
    return `The secret must have at least ${MIN_SECRET_LENGTH} characters after any whsec_, and this one has ${body.length}`;
  }
  if (/\p{C}/u.test(secret)) return 'The secret holds a control or invisible character';
  if (definitionsOf(wire).some(({ key }) => key === 'base64') && !decoded(body)) {
    return "The policy's wire decodes its key, so the secret must be base64, with or without whsec_ before it";
  }
  return null;
}

/** The form in which a new secret is stored. */
export function currentSecret(secret: string): SigningSecret {
  return { secret, expiresAt: null, ...(decoded(secret) && { isBareBase64: true }) };
}

/** A secret that cannot be decoded, since it was given for another wire, signs with its own text on every wire. */
export function signingKeyOf({ secret, expiresAt, isBareBase64 }: SigningSecret): SigningKey {
  const text = Buffer.from(secret);
  const bytes = isBareBase64 ? decoded(secret) : bytesAfter(HMAC_PREFIX, secret);
  return { expiresAt, hmacKeys: { text, base64: bytes ?? text }, privateKey: privateKeyOf(secret) };
}

/** The `whpk_…` key that verifies what a `whsk_…` key signs; null for an HMAC secret. */
export function publicKeyOf(secret: string): string | null {
  const privateKey = privateKeyOf(secret);
  return privateKey && PUBLIC_KEY_PREFIX + publicBytesOf(privateKey).toString('base64');
}

/** The ed25519 key in a `whsk_…` secret; null for any other. */
function privateKeyOf(secret: string): KeyObject | null {
  const bytes = bytesAfter(PRIVATE_KEY_PREFIX, secret);
  if (!bytes || bytes.length < KEY_BYTES) return null;
  const key = Buffer.concat([PKCS8_HEADER, bytes.subarray(0, KEY_BYTES)]);
  return createPrivateKey({ key, format: 'der', type: 'pkcs8' });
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

function withoutPrefix(secret: string): string {
  return secret.startsWith(HMAC_PREFIX) ? secret.slice(HMAC_PREFIX.length) : secret;
}

function bytesAfter(prefix: string, secret: string): Buffer | null {
  return secret.startsWith(prefix) ? decoded(secret.slice(prefix.length)) : null;
}

/** Null unless the text is base64. `Buffer.from` alone would skip other characters, and receivers' verifiers do not. */
function decoded(text: string): Buffer | null {
  const isBase64 = /^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}(==)?|[A-Za-z0-9+/]{3}=?)?$/.test(text);
  return isBase64 ? Buffer.from(text, 'base64') : null;
}
