import { setTimeout as sleep } from 'node:timers/promises';
import type { Method } from './api-shapes';
import { exchangeByFetch, exchangeByHttp, type Incoming, type Outgoing } from './exchange';
import { type ErrorCode, HooklineError } from './hookline-error';
import { stringifyJson } from './raw-json';

export interface HooklineOptions {
  /** Where Hookline is, such as `http://127.0.0.1:8070`. */
  url: string;
  /** An admin, publisher or tenant key, or an endpoint's poll token. */
  apiKey: string;
  /** How often a call that is safe to repeat is tried again. 4 unless set. */
  maxRetries?: number;
  /** The limit of each try. 30 seconds unless set. */
  timeoutMs?: number;
  /** Sends the requests in place of Node's `http`, as for a proxy or a private CA. */
  fetch?: (request: Request) => Promise<Response>;
  /** Also gives a `RawJson` for a number that JavaScript would only spell differently, such as 10.50. */
  numbersAsWritten?: boolean;
}

export interface CallOptions {
  /** Ends the call and its retries. */
  signal?: AbortSignal;
  /** More headers, such as a publish's `traceparent`. */
  headers?: Record<string, string>;
}

export interface Call extends CallOptions {
  method: Method;
  /** As in the API's description, with `{…}` for each of `ids`. */
  path: string;
  ids: Record<string, string>;
  query?: object;
  body?: unknown;
  /** Doing it twice is the same as doing it once. */
  isRepeatable: boolean;
  /** How long the server may rightly wait before it responds. `timeoutMs` comes on top of this. */
  heldForMs?: number;
}

/** Gives the text of a success, which is JSON or empty. Throws a `HooklineError` for anything else. */
export type Transport = (call: Call) => Promise<string>;

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 10_000;
const NEVER_SENT = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];

type Try = { text: string } | { error: HooklineError; retryAfterMs?: number };

function checkedUrl(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : null;
  if (parsed && /^https?:$/.test(parsed.protocol) && parsed.href === parsed.origin + parsed.pathname) {
    return parsed.href.replace(/(\/v1)?\/*$/, '');
  }
  throw new TypeError('url must be an http or https URL with no password or query, such as http://127.0.0.1:8070');
}

function checkedKey(apiKey: string | undefined): string {
  const key = apiKey?.trim() ?? '';
  if (/^[!-~]+$/.test(key)) return key;
  throw new TypeError(key ? 'apiKey holds a space or a character that no key has' : 'apiKey is missing');
}

function problemIn(text: string): { code?: ErrorCode; detail?: string; field?: string } {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}

function refusal({ status, header, text }: Incoming, baseUrl: string): HooklineError {
  const requestId = header('x-request-id');
  const { code, detail, field } = problemIn(text);
  if (code && detail) return new HooklineError(code, detail, { status, field, requestId });
  const what = header('location') ? `a redirect to ${header('location')}` : `HTTP ${status}`;
  const message = `${baseUrl} answered with ${what}, and not as Hookline does.`;
  return new HooklineError('unexpected_answer', message, { status, requestId });
}

function queryString(query: object = {}): string {
  const given = Object.entries(query).filter(([, value]) => value != null);
  return given.map(([name, value], at) => `${at ? '&' : '?'}${name}=${encodeURIComponent(value)}`).join('');
}

export function createTransport(options: HooklineOptions): Transport {
  const { maxRetries = 4, timeoutMs = 30_000, fetch } = options;
  const baseUrl = checkedUrl(options.url);
  const authorization = `Bearer ${checkedKey(options.apiKey)}`;

  function outgoingFor({ method, path, ids, query, headers: more = {}, body }: Call): Outgoing {
    const headers: Outgoing['headers'] = { authorization, accept: '*/*', 'user-agent': 'hookline-client' };
    if (body !== undefined) headers['content-type'] = 'application/json';
    for (const [name, value] of Object.entries(more)) if (value != null) headers[name.toLowerCase()] = value;
    const url = baseUrl + path.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(ids[name]!));
    const text = body === undefined ? undefined : stringifyJson(body);
    return { method: method.toUpperCase(), url: url + queryString(query), headers, body: text };
  }

  async function tryOnce(outgoing: Outgoing, { signal, heldForMs = 0 }: Call): Promise<Try> {
    const limitMs = timeoutMs + heldForMs;
    signal?.throwIfAborted();
    const { response, abort } = fetch ? exchangeByFetch(fetch, outgoing) : exchangeByHttp(outgoing);
    let hasTimedOut = false;
    const timer = setTimeout(() => {
      hasTimedOut = true;
      abort();
    }, limitMs);
    signal?.addEventListener('abort', abort);
    try {
      const incoming = await response;
      const { status, header, text } = incoming;
      const isJson = header('content-type')?.startsWith('application/json');
      const isEmptyAsItShould = status === 204 && outgoing.method === 'DELETE';
      if (status < 300 && (isJson || isEmptyAsItShould)) return { text };
      return { error: refusal(incoming, baseUrl), retryAfterMs: Number(header('retry-after')) * 1000 || 0 };
    } catch (error) {
      signal?.throwIfAborted();
      if (hasTimedOut) {
        return { error: new HooklineError('timeout', `${baseUrl} did not answer within ${limitMs} ms.`) };
      }
      // Every failure of the network has a cause; an error without one is the caller's mistake.
      const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
      if (!cause) throw error;
      const message = `Could not reach Hookline at ${baseUrl} (${cause.message || cause.code}).`;
      return { error: new HooklineError('connection_failed', message, { cause }) };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  return async (call) => {
    const outgoing = outgoingFor(call);
    for (let retries = 0; ; retries++) {
      const outcome = await tryOnce(outgoing, call);
      if ('text' in outcome) return outcome.text;
      const { error, retryAfterMs = 0 } = outcome;
      const wasNeverSent = NEVER_SENT.includes((error.cause as NodeJS.ErrnoException | undefined)?.code ?? '');
      if (!(retries < maxRetries && error.isTemporary && (call.isRepeatable || wasNeverSent))) throw error;
      const backOffMs = FIRST_WAIT_MS * 2 ** retries * (0.75 + Math.random() / 2);
      await sleep(Math.min(Math.max(backOffMs, retryAfterMs), LONGEST_WAIT_MS), null, { signal: call.signal });
    }
  };
}
