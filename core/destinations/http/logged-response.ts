import { StringDecoder } from 'node:string_decoder';
import { constants, unzipSync } from 'node:zlib';
import type { LoggedResponse } from '../../domain/delivery/outcome';
import type { RawResponse } from './response-reader';

export const LOGGED_BODY_BYTES = 4096;
const MAX_HEADER_VALUE_LENGTH = 2048;
const MAX_HEADERS_LENGTH = 16 * 1024;

/** A response as the attempt log keeps it: bounded in size, and text that any database and terminal can take. */
export function loggedResponse(response: RawResponse): LoggedResponse {
  return { status: response.status, headers: loggedHeaders(response), body: loggedBody(response) };
}

function loggedHeaders({ headers }: RawResponse): Record<string, string> {
  const logged: Record<string, string> = {};
  let length = 0;
  for (const name in headers) {
    const values = headers[name] ?? '';
    const value = (Array.isArray(values) ? values.join(', ') : values).slice(0, MAX_HEADER_VALUE_LENGTH);
    length += name.length + value.length;
    // The retry rules read Retry-After, so it is kept however much came before it.
    if (length <= MAX_HEADERS_LENGTH || name === 'retry-after') logged[name] = value;
  }
  return logged;
}

function loggedBody({ headers, body }: RawResponse): string {
  if (body.length === 0) return '';
  const isCompressed = /gzip|deflate/i.test(headers['content-encoding'] ?? '');
  const text = leadingText(isCompressed ? unzipped(body) : body).replace(/[^\P{Cc}\t\n\r]/gu, '\uFFFD');
  // A replacement character takes three bytes where the one that it stands for took one.
  return text.includes('\uFFFD') ? leadingText(Buffer.from(text)) : text;
}

/** Ends on a whole character. */
function leadingText(bytes: Buffer): string {
  return new StringDecoder().write(bytes.subarray(0, LOGGED_BODY_BYTES));
}

/** Only the first 4 KiB were kept, so the stream may be cut short, and cannot grow past some 4 MiB. */
function unzipped(bytes: Buffer): Buffer {
  try {
    return unzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return bytes;
  }
}
