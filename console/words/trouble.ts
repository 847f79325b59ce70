import type { Endpoint } from '../api/resources';
import { formatCount } from './quantities';

export function failuresOf({ consecutive_failures }: Endpoint): string {
  if (consecutive_failures === 1) return 'The last attempt failed.';
  return `The last ${formatCount(consecutive_failures)} attempts failed.`;
}

export function ownerKeyTroubleOf({ owner_key_status }: Endpoint): string | null {
  if (owner_key_status === 'revoked') return 'The API key that owns it was revoked.';
  return owner_key_status === 'expired' ? 'The API key that owns it has expired.' : null;
}

/** Why an endpoint needs attention. */
export function troubleOf(endpoint: Endpoint): string {
  const { status, disabled_cause, circuit } = endpoint;
  if (status === 'disabled') return disabled_cause ?? 'It was disabled.';
  return ownerKeyTroubleOf(endpoint) ?? [failuresOf(endpoint), circuit.cause].filter(Boolean).join(' ');
}
