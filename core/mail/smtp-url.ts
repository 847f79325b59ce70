import { isIP } from 'node:net';
import { withoutBrackets } from '../destinations/http/receiver-url';
import { parseAddress } from '../destinations/network/ip-address';

/** nodemailer's own limits run to minutes. */
const STEP_LIMITS_MS = { dnsTimeout: 5000, connectionTimeout: 10_000, greetingTimeout: 10_000 };

/** The URL with Hookline's defaults in its query, from which nodemailer reads its options. The operator's own win. */
export function parseSmtpUrl(text: string): URL {
  if (!/^\s*smtps?:\/\/[^/\s]/i.test(text) || !URL.canParse(text)) {
    throw new Error('HOOKLINE_SMTP_URL must look like smtp://user:password@host:587, its password percent-encoded');
  }
  const url = new URL(text);
  const defaults = { ...STEP_LIMITS_MS, ...(mustEncrypt(url) && { requireTLS: true }) };
  for (const [name, value] of Object.entries(defaults)) {
    if (!url.searchParams.has(name)) url.searchParams.set(name, String(value));
  }
  return url;
}

/** Without `requireTLS`, nodemailer signs in over plain text to any server that does not offer STARTTLS. */
function mustEncrypt({ username, password, hostname, searchParams }: URL): boolean {
  const host = withoutBrackets(hostname).toLowerCase();
  const isLoopback = host === 'localhost' || (isIP(host) !== 0 && parseAddress(host).range() === 'loopback');
  const hasLogin = username !== '' || password !== '' || searchParams.has('auth.pass');
  return hasLogin && !isLoopback && searchParams.get('ignoreTLS') !== 'true';
}
