import { createHmac, createPublicKey, timingSafeEqual, verify } from 'node:crypto';
import { WebhookVerificationError } from './verify-error';
import type { Claim } from './verify-headers';

/** Says whether one secret made any of a request's signatures. */
export type SignatureCheck = (claim: Claim, body: Uint8Array) => boolean;

/** Each costs a pass over the body, and anyone can send a request. No rotation keeps this many keys live. */
const MAX_ED25519_SIGNATURES = 16;

export function signatureCheckFor(text: string | undefined): SignatureCheck {
  const secret = typeof text === 'string' ? text.trim() : '';
  if (!secret) throw invalidSecret("No secret was given: pass the endpoint's secret, or its public key");
  if (secret.startsWith('whsk_')) throw invalidSecret("A whsk_ key is private: verify with the endpoint's public_key");
  // Never an HMAC key on any wire: everyone knows a public key, and could sign with it.
  return secret.startsWith('whpk_') ? publicKeyCheck(secret) : hmacCheck(secret);
}

function hmacCheck(secret: string): SignatureCheck {
  const standardKey = secret.startsWith('whsec_') ? bytesOf(secret) : secret;

  return ({ wire, signedPrefix, digests }, body) => {
    const isStandard = wire === 'standard';
    const hmac = createHmac('sha256', isStandard ? standardKey : secret)
      .update(signedPrefix)
      .update(body);
    const expected = Buffer.from(hmac.digest(isStandard ? 'base64' : 'hex'));
    return digests.some((digest) => {
      const given = Buffer.from(digest);
      return given.length === expected.length && timingSafeEqual(given, expected);
    });
  };
}

function publicKeyCheck(publicKey: string): SignatureCheck {
  const bytes = bytesOf(publicKey);
  if (bytes.length !== 32) throw invalidSecret(`A whpk_ key has 32 bytes, and this one has ${bytes.length}`);
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: bytes.toString('base64url') } });

  return ({ signedPrefix, signatures }, body) => {
    const signed = Buffer.concat([Buffer.from(signedPrefix), body]);
    return signatures
      .slice(0, MAX_ED25519_SIGNATURES)
      .some((signature) => verify(null, signed, key, Buffer.from(signature, 'base64')));
  };
}

function bytesOf(secret: string): Buffer {
  const base64 = /^[a-z]+_([A-Za-z0-9+/]{4,}={0,2})$/.exec(secret)?.[1];
  if (!base64) throw invalidSecret('What follows the prefix of the secret is not base64: copy it again');
  return Buffer.from(base64, 'base64');
}

function invalidSecret(message: string): WebhookVerificationError {
  return new WebhookVerificationError('invalid_secret', message);
}
