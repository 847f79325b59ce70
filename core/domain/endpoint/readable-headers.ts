import type { Wire } from '../signing/wire';
import type { Receiver } from './receiver';

const CREDENTIAL_HEADERS = /^(authorization|x-auth-token|www-authenticate|proxy-authenticate|proxy-authorization)$/i;

/**
 * The custom headers whose values a reader of the endpoint's secret may have back. Values are write-only, except on
 * Svix's wire: programs written for Svix expect to read all but the usual headers for credentials.
 */
export function readableHeaders({ headers }: Receiver, wire: Wire): Record<string, string> {
  if (![wire].flat().includes('svix')) return {};
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !CREDENTIAL_HEADERS.test(name)));
}
