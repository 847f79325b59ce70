// Readers for the kinds of value that settings hold. Each throws an Error whose message follows the setting's name, as
// in "HOOKLINE_PORT must be…". Readers of values that may hold a password never repeat them.
import { isIP } from 'node:net';
import { homedir } from 'node:os';
import path from 'node:path';
import { DURATION_HINT, durationMs, SECOND } from '../../core/domain/duration';

const HOST_NAME = /^\w([\w.-]*\w)?\.?$/;
const QUOTED = /^(?:"([^"]*)"|'([^']*)'|“([^”]*)”|‘([^’]*)’)$/;

/** Without the outer spaces, CR and quotes that a shell would drop but `docker --env-file` keeps. Empty is unset. */
export function cleaned(typed: string | undefined): string | null {
  const text = typed?.trim() ?? '';
  const quoted = QUOTED.exec(text)?.slice(1).join('');
  return (quoted ?? text).trim() || null;
}

function refuse(wanted: string, text: string): never {
  throw new Error(`must be ${wanted}, not ${JSON.stringify(text)}`);
}

export const asText = (text: string) => text;

export function asBoolean(text: string): boolean {
  if (/^(true|1|yes|y|on)$/i.test(text)) return true;
  return /^(false|0|no|n|off)$/i.test(text) ? false : refuse('true or false', text);
}

export function asPort(text: string): number {
  if (text.startsWith('tcp://')) {
    throw new Error('was set by Kubernetes, after a Service: set it to a port yourself, or enableServiceLinks: false');
  }
  const port = /^\d+$/.test(text) ? Number(text) : 0;
  return port >= 1 && port <= 65_535 ? port : refuse('a port from 1 to 65535', text);
}

export function asHost(text: string): string {
  const host = text.replace(/^\[(.*)\]$/, '$1');
  return isIP(host) || HOST_NAME.test(host) ? host : refuse('an IP address or a host name, with no port', text);
}

/** Temporal's usual port is meant where none is given. */
export function asTemporalAddress(text: string): string {
  const [, host, port = '7233'] = /^(\[[\da-f:.]+\]|[\w.-]+)(?::(\d+))?$/i.exec(text) ?? [];
  return host ? `${host}:${asPort(port)}` : refuse('host:port with no scheme, such as temporal:7233', text);
}

/** Absolute. Only a shell expands `~`, and then only outside quotes. */
export function asPath(text: string): string {
  return path.resolve(text.replace(/^~(?=\/|$)/, homedir));
}

export function asDurationMs(text: string): number {
  const ms = durationMs(text);
  if (Number.isNaN(ms)) refuse(DURATION_HINT, text);
  return ms >= SECOND ? ms : refuse('1s or more', text);
}

/** KB, MB, GB and TB are powers of 1024, as they are for Docker and PostgreSQL, however they are spelt. */
export function asBytes(smallest: number) {
  return (text: string): number => {
    const [, amount, unit] =
      /^(\d+(?:\.\d+)?) *(?:([kmgt])i?)?b?$/i.exec(text) ?? refuse('a size such as 500MB or 2GB', text);
    const bytes = Math.floor(Number(amount) * 1024 ** ' kmgt'.indexOf(unit?.toLowerCase() ?? ' '));
    return bytes >= smallest ? bytes : refuse(`${smallest / 2 ** 20}MB or more`, text);
  };
}

/** Items are separated by commas, semicolons or spaces, and may be written as a JSON array. */
export function asList(text: string): string[] {
  const items = text.replace(/^\[(.*)\]$/s, '$1').split(/[\s,;]+/);
  return items.flatMap((item) => cleaned(item) ?? []);
}

export function asOneOf<const Choice extends string>(...choices: Choice[]) {
  return (text: string): Choice =>
    choices.find((choice) => choice === text.toLowerCase()) ?? refuse(`one of ${choices.join(', ')}`, text);
}

/** A URL with the scheme of `example` or one of `otherSchemes`, as it was written. */
export function asUrlLike(example: string, ...otherSchemes: string[]) {
  const schemes = [new URL(example).protocol, ...otherSchemes.map((scheme) => `${scheme}:`)];
  return (text: string): string => {
    const hasScheme = schemes.some((scheme) => text.toLowerCase().startsWith(`${scheme}//`));
    // A `#` in a password would cut the URL short. PostgreSQL's URL for a Unix socket has a user and no host.
    if (hasScheme && !text.includes('#') && URL.canParse(text.replace('@/', '@socket/'))) return text;
    throw new Error(`must look like ${example}, with any special character of a password percent-encoded`);
  };
}

/** An address that paths are appended to, so with no final slash. */
export function asBaseUrl(text: string): string {
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : null;
  if (url && url.href === url.origin + url.pathname) return url.href.replace(/\/+$/, '');
  throw new Error('must be an http or https URL with no password or query, such as https://hooks.example.com');
}

/** Keys travel in a header, where only ASCII is safe. */
export function asBearerKey(text: string): string {
  if (/^[!-~]+$/.test(text)) return text;
  throw new Error('must be the key alone, in ASCII with no spaces');
}

export function asEncryptionKey(text: string): string {
  if (text.length >= 32) return text;
  throw new Error(`must have 32 characters or more, and has ${text.length}: \`openssl rand -hex 32\` makes a good one`);
}
