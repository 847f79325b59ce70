import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { Client, errors, type Dispatcher } from 'undici';
import type { Dialled } from '../network/dial';
import { ResponseHeadRepair } from './response-head';

const IDLE_MS = 4000;
/** However long a receiver's `Keep-Alive` header offers to wait. */
const MAX_IDLE_MS = 30_000;
/** More than `ResponseHeadRepair` ever passes on. */
const MAX_RESPONSE_HEADER_BYTES = 256 * 1024;

/**
 * One open socket, speaking HTTP/1.1 for one request at a time. It never reconnects: only `dial` opens sockets,
 * and only to addresses that were checked for the call at hand.
 */
export class Connection {
  readonly address: string;
  readonly socket: Socket;
  /** Whether any byte has come since the latest request. */
  hasResponseBegun = false;
  private repair: ResponseHeadRepair | null = null;
  private readonly client: Client;

  /** `dialMs` is how long it took to open, which tells how far away the receiver is. */
  constructor(
    origin: string,
    { socket, address }: Dialled,
    readonly dialMs: number,
  ) {
    this.address = address;
    this.socket = socket;
    const stream = filteredStream(socket, (chunk) => {
      this.hasResponseBegun = true;
      return this.repair ? this.repair.feed(chunk) : chunk;
    });
    this.client = new Client(origin, {
      // undici asks again only once the stream is destroyed, and stalls if it is called back synchronously.
      connect: (_options, callback) =>
        queueMicrotask(() => {
          if (socket.destroyed) callback(causeOfEnd(socket), null);
          else callback(null, stream as Socket);
        }),
      // The call's own deadline does the work of these two, which a receiver could defeat by sending a byte at a time.
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: IDLE_MS,
      keepAliveMaxTimeout: MAX_IDLE_MS,
      maxHeaderSize: MAX_RESPONSE_HEADER_BYTES,
    });
  }

  /** `headers` alternates names and values. */
  send(
    request: { method: string; path: string; headers: string[]; body: Buffer },
    handler: Dispatcher.DispatchHandler,
  ): void {
    this.hasResponseBegun = false;
    this.repair = new ResponseHeadRepair();
    this.client.dispatch(request, handler);
  }

  close(): void {
    this.socket.destroy();
  }
}

/**
 * A stream that writes to the socket, reads what `filter` makes of the socket's bytes, and ends when it does. It needs
 * no backpressure: a request is in memory already, and a response is read as it comes, up to a limit.
 */
function filteredStream(socket: Socket, filter: (chunk: Buffer) => Buffer | null): Duplex {
  const stream = new Duplex({
    decodeStrings: false,
    read() {},
    writev(writes, done) {
      socket.cork();
      for (const { chunk, encoding } of writes) socket.write(chunk, encoding);
      socket.uncork();
      done();
    },
    destroy(error, done) {
      socket.destroy();
      done(error);
    },
  });
  socket.on('data', (chunk: Buffer) => {
    const filtered = filter(chunk);
    if (filtered) stream.push(filtered);
  });
  socket.on('end', () => stream.push(null));
  socket.on('error', (error) => stream.destroy(error));
  socket.on('close', () => stream.destroy());
  // undici listens for errors only from its first request on. An earlier one is found through `causeOfEnd`.
  return stream.on('error', () => {});
}

/** Given one of its own errors, such as its idle timeout, undici would keep the request and connect again without end. */
function causeOfEnd({ errored }: Socket): Error {
  if (errored && !(errored instanceof errors.UndiciError)) return errored;
  return Object.assign(new Error('other side closed'), { code: 'ECONNRESET' });
}
