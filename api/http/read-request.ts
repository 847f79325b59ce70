import type { IncomingMessage, ServerResponse } from 'node:http';
import express from 'express';
import { type JsonBody, parseJsonBody } from '../../core/domain/event/json-body';
import { invalid, Problem } from '../../core/domain/problem';

/** It drops a byte order mark, and throws where another decoder would change the publisher's bytes. */
const utf8 = new TextDecoder('utf-8', { fatal: true });

const describeSize = (bytes: number) => (bytes >= 2 ** 20 ? `${bytes / 2 ** 20} MiB` : `${bytes / 1024} KiB`);

function problemOf(error: Error & { status?: number }, maxBytes: number): Problem {
  if (error.status === 413)
    return new Problem('too_large', `The body is over this call's limit of ${describeSize(maxBytes)}.`, 'body');
  const code = error.status === 415 ? 'unsupported_media_type' : 'malformed_request';
  return new Problem(code, `The body could not be read: ${error.message}.`, 'body');
}

function decode(bytes: Buffer | undefined): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Problem('malformed_request', 'The body is not valid UTF-8. Save or encode it as UTF-8.', 'body');
  }
}

/** Reads the body as JSON whatever its Content-Type, which `curl -d` gets wrong. An empty one is `{}`. */
export function bodyReader(maxBytes: number, parse: (text: string) => JsonBody = parseJsonBody) {
  const readBytes = express.raw({ type: () => true, limit: maxBytes });
  return async (request: IncomingMessage & { body?: Buffer }, response: ServerResponse): Promise<JsonBody> => {
    const error = await new Promise<Error | undefined>((resolve) =>
      readBytes(request, response, resolve as () => void),
    );
    if (error) throw problemOf(error, maxBytes);
    const text = decode(request.body);
    return parse(/\S/.test(text) ? text : '{}');
  };
}

/** A parameter with no value counts as absent, as a form or a shell variable leaves it. */
export function readQuery(url: string): Record<string, string> {
  const query: Record<string, string> = Object.create(null);
  const start = url.indexOf('?');
  if (start === -1) return query;
  for (const [name, value] of new URLSearchParams(url.slice(start))) {
    if (name in query) throw invalid(name, 'is given twice');
    // A blank tenant is a slip, and must not widen the call to all tenants.
    if (value.trim() !== '' || name === 'tenant_id') query[name] = value.trim();
  }
  return query;
}

export function readBearerKey({ headers }: IncomingMessage): string {
  const key = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
  if (!key) throw new Problem('unauthorized', 'This call needs the header "Authorization: Bearer <key>".');
  return key;
}

export function readIdempotencyKey({ headers }: Pick<IncomingMessage, 'headers'>): string | undefined {
  return headers['idempotency-key'] as string | undefined;
}
