// undici's parser is strict, and drops a whole response for faults that other clients overlook. A receiver that has
// said 200 has the webhook, and must not be sent it again, so each response's head is repaired before undici reads it.

const MAX_HEAD_BYTES = 128 * 1024;
const LINE_FEED = 0x0a;
const STATUS_LINE = /^HTTP\/1\.(\d) ([1-9]\d\d)(?!\d)/;
const HEADER_LINE = /^[\w!#$%&'*+.^`|~-]+:/;
const CONTROL_CHARACTERS = /[^\t -~\x80-\xff]/g;
const FRAMING_HEADER = /^(content-length|transfer-encoding):/i;
const VALID_FRAMING_HEADER = /^(content-length: *\d{1,15}|transfer-encoding: *chunked) *$/i;

/**
 * Rewrites the start of one response. It leaves out interim responses, such as the `100 Continue` that IIS sends
 * unasked, and lines that are not headers, and turns control characters into spaces. If the head is too long, or does
 * not say clearly where the body ends, the response is passed on with no body. What is not HTTP is passed on as it is.
 */
export class ResponseHeadRepair {
  private state: 'head' | 'body' | 'discarding' = 'head';
  private statusLine: RegExpExecArray | null = null;
  private headers: string[] = [];
  private partialLine = '';
  private headBytes = 0;

  /** Takes the next bytes from the receiver, and gives those to pass on, if there are any yet. */
  feed(chunk: Buffer): Buffer | null {
    if (this.state !== 'head') return this.state === 'body' ? chunk : null;

    for (let start = 0, end; start < chunk.length; start = end) {
      const lineFeed = chunk.indexOf(LINE_FEED, start);
      end = lineFeed === -1 ? chunk.length : lineFeed + 1;
      this.partialLine += chunk.toString('latin1', start, end);
      this.headBytes += end - start;
      if (this.headBytes > MAX_HEAD_BYTES) return this.statusLine ? this.headAlone() : this.passOn(this.partialLine);

      if (!this.statusLine && !this.mayBeStatusLine(lineFeed !== -1)) {
        return this.passOn(this.partialLine, chunk.subarray(end));
      }
      if (lineFeed !== -1 && this.takeLine() === 'end of head') {
        return this.hasClearFraming()
          ? this.passOn(this.headWith(this.headers), chunk.subarray(end))
          : this.headAlone();
      }
    }
    return null;
  }

  private mayBeStatusLine(isWhole: boolean): boolean {
    const line = this.partialLine;
    if (/^\r?\n?$/.test(line)) return true;
    return isWhole ? STATUS_LINE.test(line) : 'HTTP/'.startsWith(line.slice(0, 5));
  }

  private takeLine(): 'end of head' | undefined {
    const line = this.partialLine.replace(/\r?\n$/, '');
    this.partialLine = '';
    if (!this.statusLine) this.statusLine = STATUS_LINE.exec(line);
    else if (HEADER_LINE.test(line)) this.headers.push(line.replace(CONTROL_CHARACTERS, ' '));
    else if (line === '') {
      if (!isInterim(Number(this.statusLine[2]))) return 'end of head';
      [this.statusLine, this.headers, this.headBytes] = [null, [], 0];
    }
    return undefined;
  }

  private hasClearFraming(): boolean {
    const framing = this.headers.filter((line) => FRAMING_HEADER.test(line));
    return framing.length <= 1 && framing.every((line) => VALID_FRAMING_HEADER.test(line));
  }

  private headWith(headers: string[]): string {
    const [, minorVersion, status] = this.statusLine!;
    return [`HTTP/1.${minorVersion === '0' ? 0 : 1} ${status} `, ...headers, '', ''].join('\r\n');
  }

  private headAlone(): Buffer {
    this.state = 'discarding';
    const headers = this.headers.filter((line) => !FRAMING_HEADER.test(line) && !/^connection:/i.test(line));
    return Buffer.from(this.headWith([...headers, 'Content-Length: 0', 'Connection: close']), 'latin1');
  }

  private passOn(head: string, rest?: Buffer): Buffer {
    this.state = 'body';
    const bytes = Buffer.from(head, 'latin1');
    return rest?.length ? Buffer.concat([bytes, rest]) : bytes;
  }
}

/** After a 101 the stream is no longer HTTP. */
function isInterim(status: number): boolean {
  return status < 200 && status !== 101;
}
