import type { Socket } from 'node:net';
import { Client, errors, type Dispatcher } from 'undici';
import { StatusLineWatch } from './status-line';
import type { Dialled } from '../network/dial';

const IDLE_MS = 4000;
/** However long a receiver's `Keep-Alive` header offers to wait. */
const MAX_IDLE_MS = 30_000;
const MAX_ANSWER_HEADER_BYTES = 128 * 1024;

/** Given one of its own errors, such as its idle timeout, undici would keep the request and ask again without end. */
function causeOfEnd({ errored }: Socket): Error {
  if (errored && !(errored instanceof errors.UndiciError)) return errored;
  return Object.assign(new Error('other side closed'), { code: 'ECONNRESET' });
}

/**
 * One open socket, speaking HTTP/1.1 for one request at a time. It never reconnects: only `dial` opens sockets,
 * and only to addresses that were checked for the call at hand.
 */
export class Connection {
  readonly address: string;
  readonly socket: Socket;
  readonly statusLine: StatusLineWatch;
  private readonly client: Client;

  /** `dialMs` is how long it took to open, which tells how far away the receiver is. */
  constructor(
    origin: string,
    { socket, address }: Dialled,
    readonly dialMs: number,
  ) {
    this.address = address;
    this.socket = socket;
    this.statusLine = new StatusLineWatch(socket);
    this.client = new Client(origin, {
      // undici asks again only once the socket is destroyed, and stalls if it is answered synchronously.
      connect: (_options, handOver) =>
        queueMicrotask(() => {
          if (socket.destroyed) handOver(causeOfEnd(socket), null);
          else handOver(null, socket);
        }),
      // The call's own deadline does the work of these two, which a dripping receiver defeats.
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: IDLE_MS,
      keepAliveMaxTimeout: MAX_IDLE_MS,
      maxHeaderSize: MAX_ANSWER_HEADER_BYTES,
    });
  }

  /** `headers` alternates names and values. */
  post(path: string, headers: string[], body: Buffer, handler: Dispatcher.DispatchHandler): void {
    this.statusLine.expectAnswer();
    this.client.dispatch({ method: 'POST', path, headers, body }, handler);
  }

  close(): void {
    this.socket.destroy();
  }
}
