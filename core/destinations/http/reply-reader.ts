import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import { CallFailure, codeOf } from '../network/call-failure';
import type { Connection } from './connection';
import { Deadline } from '../network/deadline';

/** An HTTP answer as it came, with as much of its body as was wanted and arrived. */
export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** A body is read this far, and for this long, in the hope of keeping the connection. */
const MAX_READ_BYTES = 64 * 1024;
const MAX_READ_MS = 1000;
const NO_BYTES = Buffer.alloc(0);

/**
 * Reads one answer from undici. Once the headers have come `reply` resolves, whatever the body then does. Before
 * that it rejects, with a `timeout` failure or with undici's own error.
 */
export class ReplyReader implements Dispatcher.DispatchHandler {
  readonly reply: Promise<Reply>;
  /** Epoch milliseconds at which the request went onto the connection. */
  sentAt: number | null = null;
  private resolve!: (reply: Reply) => void;
  private reject!: (error: Error) => void;
  private partial: Reply | null = null;
  private bytesRead = 0;
  private bodyLimit: Deadline | null = null;
  private settled = false;

  constructor(
    private readonly connection: Connection,
    private readonly keepBytes: number,
    deadline: Deadline,
  ) {
    this.reply = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
    deadline.onExpiry = () => this.hangUp(timeoutOf(deadline));
  }

  onRequestStart(): void {
    this.sentAt = Date.now();
  }

  onResponseStart(_controller: unknown, status: number, headers: IncomingHttpHeaders): void {
    if (status < 200) return;
    this.partial = { status, headers, body: NO_BYTES };
    // Nearly every answer ends in the packet that began it, and needs no second timer.
    void Promise.resolve().then(() => {
      if (this.settled) return;
      this.bodyLimit = new Deadline(MAX_READ_MS);
      this.bodyLimit.onExpiry = () => this.hangUp();
    });
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    const wanted = this.keepBytes - this.bytesRead;
    if (this.partial && wanted > 0) this.partial.body = Buffer.concat([this.partial.body, chunk.subarray(0, wanted)]);
    this.bytesRead += chunk.length;
    if (this.bytesRead > MAX_READ_BYTES) this.hangUp();
  }

  onResponseEnd(): void {
    this.settle();
  }

  onResponseError(_controller: unknown, error: Error): void {
    const { status } = this.connection.statusLine;
    if (status !== null && isUnreadableHead(error)) this.partial ??= { status, headers: {}, body: NO_BYTES };
    this.hangUp(error);
  }

  private hangUp(error?: Error): void {
    if (this.settled) return;
    this.settle(error);
    this.connection.close();
  }

  private settle(error?: Error): void {
    this.settled = true;
    this.bodyLimit?.cancel();
    if (this.partial) this.resolve(this.partial);
    else if (error) this.reject(error);
  }
}

export function timeoutOf({ limitMs }: Deadline): CallFailure {
  return new CallFailure('timeout', `Connected, but got no answer within ${limitMs} ms`);
}

/** undici gives a parse error no code, and calls it a length mismatch if `Content-Length` came before it. */
function isUnreadableHead(error: Error): boolean {
  const code = codeOf(error);
  return (
    error.name === 'HTTPParserError' ||
    code === 'UND_ERR_HEADERS_OVERFLOW' ||
    code === 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH'
  );
}
