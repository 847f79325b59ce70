import type { AddressGuard } from '../network/address-guard';
import { blame, CallFailure, codeOf } from '../network/call-failure';
import { Connection } from './connection';
import type { Deadline } from '../network/deadline';
import { dial } from '../network/dial';
import { createIdleConnections } from './idle-connections';
import type { Target } from './receiver-url';
import { type RawResponse, ResponseReader, timeoutOf } from './response-reader';
import type { Route } from '../network/route';
import type { TlsIdentity } from '../network/tls-identity';

export interface Post {
  target: Target;
  /** POST unless given. */
  method?: string | undefined;
  identity: TlsIdentity;
  /** Names and values in turn. Called once a connection is ready, so that a signature is as fresh as can be. */
  headers(): string[];
  body: Buffer;
  /** How much of the response's body to keep. */
  keepBytes: number;
  connectTimeoutMs: number;
  deadline: Deadline;
}

/** How far a request got. It is filled in along the way, so that a failure has it too. */
export interface Progress {
  remoteIp: string | null;
  sentAt: number | null;
}

/** Makes guarded POSTs over kept-alive connections. It never follows a redirect. */
export interface Transport {
  /** Throws a `CallFailure` if the other side is at fault, and `OwnTrouble` if we are. */
  post(request: Post, progress?: Progress): Promise<RawResponse>;
  close(): void;
}

const CLOSED_CODES = new Set(['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE']);
/** Beyond the round trip. A connection that lasts longer was not closing already when the request went out. */
const PROMPT_CLOSE_MS = 250;

export function createTransport({ guard, route }: { guard: AddressGuard; route: Route }): Transport {
  const idle = createIdleConnections();

  async function open(request: Post, key: string, addresses: string[], progress: Progress): Promise<Connection> {
    const startedAt = performance.now();
    const dialled = await dial({ ...request, route, addresses, onReached: (address) => (progress.remoteIp = address) });
    const connection = new Connection(request.target.origin, dialled, performance.now() - startedAt);
    idle.track(key, connection);
    return connection;
  }

  async function post(request: Post, progress: Progress = { remoteIp: null, sentAt: null }): Promise<RawResponse> {
    const { target, method = 'POST', body, deadline } = request;
    const addresses = await guard.checkedAddresses(target, deadline);
    const key = target.origin + ' ' + request.identity.id;

    // At most two tries: one on a kept-alive connection, if there is any, and one on a fresh connection.
    for (let reused = idle.take(key, addresses); ; reused = undefined) {
      const connection = reused ?? (await open(request, key, addresses, progress));
      const isTooLate = deadline.expired;
      const reader = new ResponseReader(connection, request.keepBytes, deadline);
      progress.remoteIp = connection.address;
      try {
        if (isTooLate) throw timeoutOf(deadline);
        connection.send({ method, path: target.path, headers: request.headers(), body }, reader);
        const response = await reader.response;
        idle.put(key, connection);
        return response;
      } catch (error) {
        connection.close();
        if (!reused || !wasClosingAlready(connection, error, reader.sentAt)) throw failureOf(error);
      } finally {
        progress.sentAt = reader.sentAt ?? progress.sentAt;
      }
    }
  }

  return { post, close: idle.close };
}

/** A receiver may close an idle connection just as a request goes out on it. That request was never read. */
function wasClosingAlready(connection: Connection, error: unknown, sentAt: number | null): boolean {
  if (sentAt === null) return !(error instanceof CallFailure);
  const wasPrompt = Date.now() - sentAt < PROMPT_CLOSE_MS + 2 * connection.dialMs;
  return wasPrompt && CLOSED_CODES.has(codeOf(error)) && !connection.hasResponseBegun;
}

function failureOf(error: unknown): Error {
  if (error instanceof CallFailure) return error;
  // Under TLS 1.3 a server turns down a client certificate only after the client's side of the handshake is over.
  if (codeOf(error).startsWith('ERR_SSL_')) return blame(error, 'tls', 'The server ended the TLS session');
  return blame(error, 'transport', 'Connected, but got no HTTP response');
}
