import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import { CallFailure } from '../network/call-failure';
import type { Connection } from './connection';
import { Deadline } from '../network/deadline';

/** An HTTP response as it came, with as much of its body as was wanted and arrived. */
export interface RawResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** A body is read this far, and for this long, in the hope of keeping the connection. */
const MAX_READ_BYTES = 64 * 1024;
const MAX_READ_MS = 1000;
const NO_BYTES = Buffer.alloc(0);

/**
 * Reads one response from undici. Once the headers have come `response` resolves, whatever the body then does. Before
 * that it rejects, with a `timeout` failure or with undici's own error.
 */
export class ResponseReader implements Dispatcher.DispatchHandler {
  readonly response: Promise<RawResponse>;
  /** Epoch milliseconds at which the request went onto the connection. */
  sentAt: number | null = null;
  private resolve!: (response: RawResponse) => void;
  private reject!: (error: Error) => void;
  private partial: RawResponse | null = null;
  private bytesRead = 0;
  private bodyLimit: Deadline | null = null;
  private settled = false;

  constructor(
    private readonly connection: Connection,
    private readonly keepBytes: number,
    deadline: Deadline,
  ) {
    this.response = new Promise((resolve, reject) => {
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
    // Nearly every response ends in the packet that began it, and needs no second timer.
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
  return new CallFailure('timeout', `Connected, but got no response within ${limitMs} ms`);
}
