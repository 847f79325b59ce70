import type { Socket } from 'node:net';
import { CallFailure } from '../network/call-failure';
import { library, type Library } from './library';

const CLIENT_ID = 'hookline';
const SIZE_BYTES = 4;
/** Room for the metadata of a topic with tens of thousands of partitions. */
const MAX_RESPONSE_BYTES = 2 * 2 ** 20;

interface PendingRequest {
  correlationId: number;
  parse(reader: Library.Reader): unknown;
  callback(error: Error | null, response?: unknown): void;
}

/**
 * Carries the library's requests over a socket that has passed the address guard, which the library's own connection
 * cannot be given. The broker is a customer's, so a response that is too large or malformed closes only this connection.
 */
export class BrokerConnection extends library.Connection {
  /** A broker responds to a connection's requests in order. */
  private readonly pending: PendingRequest[] = [];
  private lastCorrelationId = 0;
  private chunks: Buffer[] = [];
  private receivedBytes = 0;
  private neededBytes = SIZE_BYTES;
  private failure = new CallFailure('transport', 'The connection closed before Kafka responded');

  constructor(private readonly stream: Socket) {
    super(CLIENT_ID);
    stream.on('data', (chunk: Buffer) => {
      try {
        this.receive(chunk);
      } catch {
        this.failure = new CallFailure('transport', 'The server did not respond as Kafka does');
        stream.destroy();
      }
    });
    stream.on('close', () => {
      for (const { callback } of this.pending.splice(0)) callback(this.failure);
    });
  }

  override send<Response>(
    apiKey: number,
    apiVersion: number,
    createPayload: () => Library.Writer,
    parseResponse: Library.ResponseParser<Response>,
    requestHasTags: boolean,
    responseHasTags: boolean,
    callback: Library.Callback<Response>,
  ): void {
    if (this.stream.destroyed) return callback(this.failure);
    const correlationId = (this.lastCorrelationId = (this.lastCorrelationId + 1) % 2 ** 31);
    const request = library.Writer.create().appendInt16(apiKey).appendInt16(apiVersion).appendInt32(correlationId);
    request.appendString(CLIENT_ID, false);
    if (requestHasTags) request.appendTaggedFields();
    this.stream.write(request.appendFrom(createPayload()).prependLength().buffer);

    function parse(reader: Library.Reader) {
      if (responseHasTags) reader.readTaggedFields();
      return parseResponse(correlationId, apiKey, apiVersion, reader);
    }
    this.pending.push({ correlationId, parse, callback: callback as PendingRequest['callback'] });
  }

  private receive(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.receivedBytes += chunk.length;
    if (this.receivedBytes < this.neededBytes) return;

    let bytes = Buffer.concat(this.chunks);
    for (;;) {
      const size = bytes.length < SIZE_BYTES ? 0 : bytes.readUInt32BE();
      if (size > MAX_RESPONSE_BYTES) throw new RangeError('The response is too large');
      this.neededBytes = SIZE_BYTES + size;
      if (bytes.length < this.neededBytes) break;
      this.complete(library.Reader.from(bytes.subarray(SIZE_BYTES, this.neededBytes)));
      bytes = bytes.subarray(this.neededBytes);
    }
    this.chunks = [bytes];
    this.receivedBytes = bytes.length;
  }

  /** A request stays pending until its callback has returned, so that it also fails if the callback throws. */
  private complete(reader: Library.Reader): void {
    const request = this.pending[0];
    if (request?.correlationId !== reader.readInt32()) throw new RangeError('No request has this response');
    try {
      request.callback(null, request.parse(reader));
    } catch (error) {
      if (!(error instanceof library.ResponseError)) throw error;
      request.callback(error);
    }
    this.pending.shift();
  }
}
