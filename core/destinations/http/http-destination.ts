import type { Outcome } from '../../domain/delivery/outcome';
import { SECOND } from '../../domain/duration';
import type { Destination, SignedMessage } from '../destination';
import { createHttpClient, type HttpClientOptions, type HttpResult } from './http-client';

const HTTP_DATE = /^[a-z]{3,9},? .*\d\d:\d\d:\d\d/i;

/** The wait that a Retry-After header asks for; null when it is absent or unreadable. */
export function parseRetryAfter(header: string | undefined, now: number): number | null {
  const value = header?.trim() ?? '';
  // A header sent twice arrives joined by a comma; the first counts.
  const seconds = /^(\d+(?:\.\d+)?)(?:$|,)/.exec(value)?.[1];
  if (seconds) return Number(seconds) * SECOND;
  const dateMs = HTTP_DATE.test(value) ? Date.parse(/GMT|UTC|[+-]\d{4}$/i.test(value) ? value : `${value} GMT`) : NaN;
  return Number.isNaN(dateMs) ? null : dateMs - now;
}

export function outcomeOf(result: HttpResult, now: number): Outcome {
  if (result.kind === 'failure') {
    const { errorClass, message } = result;
    const retryReason = errorClass === 'timeout' ? 'timeout' : 'connect_failed';
    return { kind: 'failed', errorClass, message, retryReason, retryAfterMs: null };
  }
  const { status, headers } = result;
  if (status >= 200 && status < 300) return { kind: 'acknowledged' };
  const isRedirect = status >= 300 && status < 400;
  const advice = isRedirect ? ' Redirects are never followed: register the final URL.' : '';
  return {
    kind: status === 429 ? 'throttled' : status === 410 ? 'gone' : 'failed',
    errorClass: isRedirect ? 'redirect_blocked' : status >= 400 && status < 500 ? 'http_4xx' : 'http_5xx',
    message: `The receiver answered HTTP ${status}.${advice}`,
    retryReason: `http_${status}`,
    retryAfterMs: status === 429 || status === 503 ? parseRetryAfter(headers['retry-after'], now) : null,
  };
}

export function createHttpDestination(options: HttpClientOptions): Pick<Destination<SignedMessage>, 'send' | 'close'> {
  const client = createHttpClient(options);
  return {
    async send(receiver, message) {
      const { result, url, urlVersion, remoteIp, requestHeaders, startedAt, sentAt, durationMs } = await client.call(
        receiver,
        message,
      );
      const outcome = outcomeOf(result, startedAt + durationMs);
      const response = result.kind === 'response' ? result : null;
      return { outcome, response, url, urlVersion, remoteIp, requestHeaders, startedAt, sentAt, durationMs };
    },
    close: client.close,
  };
}
