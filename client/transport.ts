import { setTimeout as sleep } from 'node:timers/promises';
import createClient from 'openapi-fetch';
import type { Method } from './api-shapes';
import { type ErrorCode, HooklineError } from './hookline-error';
import { serialize } from './raw-json';

export interface HooklineOptions {
  /** Where Hookline is, such as `http://127.0.0.1:8070`. */
  url: string;
  /** An admin, publisher or tenant key. */
  apiKey: string;
  /** How often a call that is safe to repeat is tried again. 4 unless set. */
  maxRetries?: number;
  /** The limit of each try. 30 seconds unless set. */
  timeoutMs?: number;
  /** Takes the place of the global `fetch`, as for a proxy or a private CA. */
  fetch?: (request: Request) => Promise<Response>;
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
}

/** Gives the text of a success, which is JSON or empty. Throws a `HooklineError` for anything else. */
export type Transport = (call: Call) => Promise<string>;

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 10_000;
const NEVER_SENT = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];

type UntypedPaths = Record<string, Record<Method, { responses: object }>>;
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

function refusal(response: Response, body: unknown, baseUrl: string): HooklineError {
  const { status, headers } = response;
  const requestId = headers.get('x-request-id') ?? undefined;
  const { code, detail, field } = Object(body) as { code?: ErrorCode; detail?: string; field?: string };
  if (code && detail) return new HooklineError(code, detail, { status, field, requestId });
  const what = headers.has('location') ? `a redirect to ${headers.get('location')}` : `HTTP ${status}`;
  const message = `${baseUrl} answered with ${what}, and not as Hookline does.`;
  return new HooklineError('unexpected_answer', message, { status, requestId });
}

export function createTransport(options: HooklineOptions): Transport {
  const { maxRetries = 4, timeoutMs = 30_000, fetch } = options;
  const baseUrl = checkedUrl(options.url);
  const client = createClient<UntypedPaths>({
    baseUrl,
    headers: { authorization: `Bearer ${checkedKey(options.apiKey)}` },
    bodySerializer: (text) => text,
    // A redirect that is followed turns a POST into a GET, whose 200 would pass for a publish.
    redirect: 'manual',
    ...(fetch && { fetch }),
  });

  async function tryOnce({ method, path, ids, query, headers, signal }: Call, body: string | undefined): Promise<Try> {
    // Not `AbortSignal.timeout`: inside `any` it can be collected as garbage, and then never fires.
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), timeoutMs);
    const either = signal ? AbortSignal.any([signal, timeout.signal]) : timeout.signal;
    try {
      const init = { params: { path: ids, query }, body, headers, signal: either, parseAs: 'text' };
      const { response, data, error } = await client.request(method, path, init as never);
      const isJson = response.headers.get('content-type')?.startsWith('application/json');
      const isEmptyAsItShould = response.status === 204 && method === 'delete';
      if (response.ok && (isJson || isEmptyAsItShould)) return { text: (data as string | undefined) ?? '' };
      const retryAfterMs = Number(response.headers.get('retry-after')) * 1000 || 0;
      return { error: refusal(response, error, baseUrl), retryAfterMs };
    } catch (error) {
      signal?.throwIfAborted();
      if (timeout.signal.aborted) {
        return { error: new HooklineError('timeout', `${baseUrl} did not answer within ${timeoutMs} ms.`) };
      }
      // `fetch` gives a cause with every failure of the network; one without is the caller's mistake.
      const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
      if (!cause) throw error;
      const message = `Could not reach Hookline at ${baseUrl} (${cause.message || cause.code}).`;
      return { error: new HooklineError('connection_failed', message, { cause }) };
    } finally {
      clearTimeout(timer);
    }
  }

  return async (call) => {
    const body = call.body === undefined ? undefined : serialize(call.body);
    for (let retries = 0; ; retries++) {
      const outcome = await tryOnce(call, body);
      if ('text' in outcome) return outcome.text;
      const { error, retryAfterMs = 0 } = outcome;
      const wasNeverSent = NEVER_SENT.includes((error.cause as NodeJS.ErrnoException | undefined)?.code ?? '');
      if (!(retries < maxRetries && error.isTemporary && (call.isRepeatable || wasNeverSent))) throw error;
      const backOffMs = FIRST_WAIT_MS * 2 ** retries * (0.75 + Math.random() / 2);
      await sleep(Math.min(Math.max(backOffMs, retryAfterMs), LONGEST_WAIT_MS), null, { signal: call.signal });
    }
  };
}
