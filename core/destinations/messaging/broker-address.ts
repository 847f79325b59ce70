import { isIPv6 } from 'node:net';
import { withoutBrackets } from '../http/receiver-url';
import type { Server } from '../network/server';

const withBrackets = (host: string) => (isIPv6(host) ? `[${host}]` : host);

/** The server with its host in the form that the address guard checks, or null if the host or port is malformed. */
export function brokerAt(host: string, port: number, secure: boolean): Server | null {
  const url = `http://${withBrackets(host)}:1`;
  if (host.length > 255 || /[\s/\\?#@]/.test(host) || !URL.canParse(url)) return null;
  if (!Number.isInteger(port) || port < 1 || port > 65_535) return null;
  return { host: withoutBrackets(new URL(url).hostname), port, secure };
}

export const hostAndPortOf = ({ host, port }: Server) => `${withBrackets(host)}:${port}`;

/** Text copied from a page or a chat often brings spaces or an invisible character with it. */
export const withoutInvisibles = (text: string) => text.replace(/\p{Cf}/gu, '').trim();
