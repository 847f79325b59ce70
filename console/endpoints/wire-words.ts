import { resolveWires, type Wire } from '../../client/verify-definition';

/** Names each wire by its signature header, which is what a receiver's owner knows it by. */
export function wireName(wire: Wire, signing: 'hmac' | 'ed25519' = 'hmac'): string {
  const names = resolveWires(wire).map(({ name, algorithm, signatureHeader }) =>
    name === 'standard'
      ? `Standard Webhooks (${signatureHeader})`
      : signing === 'hmac'
        ? `${algorithm.toUpperCase()} (${signatureHeader})`
        : signatureHeader,
  );
  return names.join(' and ') + (signing === 'hmac' ? '' : ', ed25519');
}
