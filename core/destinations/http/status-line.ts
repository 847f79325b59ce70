import type { Socket } from 'node:net';

const STATUS_LINE_BYTES = 'HTTP/1.1 200'.length;
const MAX_INTERIM_BYTES = 64 * 1024;

/**
 * Reads each answer's status before undici's parser does, for two reasons. undici drops the connection on a
 * `100 Continue` that it did not ask for, as IIS sends, so interim answers are taken out of the stream. And it
 * forgets the status when the headers after it are too long or malformed, though the receiver has answered.
 */
export class StatusLineWatch {
  /** Whether any byte has come since `expectAnswer`. */
  heardAnything = false;
  /** The final answer's status, from the moment that its first line has come. */
  status: number | null = null;
  private watching = false;
  private held: Buffer | null = null;

  constructor(socket: Socket) {
    const push = socket.push.bind(socket);
    socket.push = (chunk: Buffer | null) => {
      if (chunk === null || !this.watching) return push(chunk);
      const finalAnswer = this.skipInterimAnswers(chunk);
      return finalAnswer === null || push(finalAnswer);
    };
  }

  expectAnswer(): void {
    this.heardAnything = false;
    this.status = null;
    this.watching = true;
  }

  /** Gives the bytes from the start of the final answer, or null while more are needed to find it. */
  private skipInterimAnswers(chunk: Buffer): Buffer | null {
    this.heardAnything = true;
    let bytes = this.held ? Buffer.concat([this.held, chunk]) : chunk;

    while (bytes.length >= STATUS_LINE_BYTES) {
      const status = Number(/^HTTP\/1\.\d (\d{3})/.exec(bytes.toString('latin1', 0, STATUS_LINE_BYTES))?.[1]);
      if (!isInterim(status)) return this.stopWatching(bytes, status >= 200 ? status : null);
      const end = bytes.indexOf('\r\n\r\n');
      if (end === -1) break;
      bytes = bytes.subarray(end + 4);
    }
    if (bytes.length > MAX_INTERIM_BYTES) return this.stopWatching(bytes, null);
    this.held = bytes;
    return null;
  }

  private stopWatching(bytes: Buffer, status: number | null): Buffer {
    this.watching = false;
    this.held = null;
    this.status = status;
    return bytes;
  }
}

/** After a 101 the stream is no longer HTTP. */
function isInterim(status: number): boolean {
  return status >= 100 && status < 200 && status !== 101;
}
