import { createHmac, createPublicKey, timingSafeEqual, verify } from 'node:crypto';
import type { ResolvedWire } from './verify-definition';
import { WebhookVerificationError } from './verify-error';
import type { Claim } from './verify-headers';

/** Says whether one secret made any of a request's signatures over the signed text. */
export type SignatureCheck = (claim: Claim, signed: Buffer) => boolean;

/** Each costs a pass over the body, and anyone can send a request. No rotation keeps this many keys live. */
const MAX_ED25519_SIGNATURES = 16;
const BASE64 = /^[A-Za-z0-9+/]{4,}={0,2}$/;

export function signatureCheckFor(text: string | undefined, wires: ResolvedWire[]): SignatureCheck {
  const secret = typeof text === 'string' ? text.trim() : '';
  if (!secret) throw invalidSecret("No secret was given: pass the endpoint's secret, or its public key");
  if (secret.startsWith('whsk_')) throw invalidSecret("A whsk_ key is private: verify with the endpoint's public_key");
  // Never an HMAC key on any wire: everyone knows a public key, and could sign with it.
  return secret.startsWith('whpk_') ? publicKeyCheck(secret) : hmacCheck(secret, wires);
}

function hmacCheck(secret: string, wires: ResolvedWire[]): SignatureCheck {
  if (secret === 'whsec_') throw invalidSecret('The secret is only its prefix: copy it again');
  const keys = { text: [secret], base64: wires.some(({ key }) => key === 'base64') ? decodedKeys(secret) : [] };

  return ({ wire, hmacDigests }, signed) =>
    keys[wire.key].some((key) => {
      const hmac = createHmac(wire.algorithm.slice('hmac-'.length), key).update(signed);
      const expected = Buffer.from(hmac.digest(wire.encoding));
      return hmacDigests.some((digest) => {
        const given = Buffer.from(digest);
        return given.length === expected.length && timingSafeEqual(given, expected);
      });
    });
}

/** A secret with no `whsec_` may have been given for another wire, and then signs with its own text. */
function decodedKeys(secret: string): (Buffer | string)[] {
  if (secret.startsWith('whsec_')) return [bytesOf(secret)];
  return BASE64.test(secret) ? [Buffer.from(secret, 'base64'), secret] : [secret];
}

function publicKeyCheck(publicKey: string): SignatureCheck {
  const bytes = bytesOf(publicKey);
  if (bytes.length !== 32) throw invalidSecret(`A whpk_ key has 32 bytes, and this one has ${bytes.length}`);
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: bytes.toString('base64url') } });

  return ({ wire, ed25519Signatures }, signed) =>
    ed25519Signatures
      .slice(0, MAX_ED25519_SIGNATURES)
      .some((signature) => verify(null, signed, key, Buffer.from(signature, wire.encoding)));
}

function bytesOf(secret: string): Buffer {
  const base64 = secret.slice(secret.indexOf('_') + 1);
  if (!BASE64.test(base64)) throw invalidSecret('What follows the prefix of the secret is not base64: copy it again');
  return Buffer.from(base64, 'base64');
}

function invalidSecret(message: string): WebhookVerificationError {
  return new WebhookVerificationError('invalid_secret', message);
}
