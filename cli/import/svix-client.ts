// Reads from a Svix server. It only ever makes GET requests, and follows no redirect, which could leak the token.
import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';
import { parseJson } from '../../client/raw-json';
import { parseRetryAfter } from '../../core/destinations/http/http-destination';
import { MINUTE, SECOND } from '../../core/domain/duration';
import { CommandError, EXIT } from '../terminal/command-error';
import { remark } from '../terminal/output';

const TIMEOUT_MS = 30 * SECOND;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 10 * SECOND;
const TRIES_AFTER_A_FAULT = 4;
/** It gives up on a server that has throttled every request for this long, or says that it will. */
const THROTTLED_LIMIT_MS = 5 * MINUTE;

/** A response that trying again would not change. */
export class SvixRefusal extends CommandError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

function parsed(text: string): Record<string, unknown> | null {
  try {
    return Object(parseJson(text, { numbersAsWritten: true }));
  } catch {
    return null;
  }
}

export function svixClient(serverUrl: string, token: string) {
  const base = `${serverUrl.replace(/\/*(\/api\/v1)?\/*$/, '')}/api/v1`;
  const options = {
    headers: { authorization: `Bearer ${token}` },
    headersTimeout: TIMEOUT_MS,
    bodyTimeout: TIMEOUT_MS,
  };
  /** After a 429, no request is made before this time. */
  let resumeAt = 0;
  let lastServedAt = Date.now();

  async function tryOnce(path: string) {
    while (Date.now() < resumeAt) await sleep(resumeAt - Date.now());
    try {
      const { statusCode: status, headers, body } = await request(base + path, options);
      return { status, retryAfter: headers['retry-after']?.toString(), text: await body.text() };
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      return { status: 0, text: message || code! };
    }
  }

  function throttle(waitMs: number): void {
    if (resumeAt === 0) remark('Svix is throttling the requests, so reading will be slower.');
    resumeAt = Math.max(resumeAt, Date.now() + waitMs);
    if (resumeAt - lastServedAt > THROTTLED_LIMIT_MS)
      throw new CommandError(`${base} throttles every request for over 5 minutes. Try again later.`);
  }

  async function get<Body>(path: string): Promise<Body> {
    for (let tries = 0, faults = 0; ; tries++) {
      const { status, retryAfter, text } = await tryOnce(path);
      const backOffMs = Math.min(FIRST_WAIT_MS * 2 ** tries, LONGEST_WAIT_MS);
      if (status === 429) {
        throttle(Math.max(parseRetryAfter(retryAfter, Date.now()) ?? backOffMs, FIRST_WAIT_MS));
        continue;
      }
      if ((status === 0 || (status >= 500 && status !== 501)) && faults++ < TRIES_AFTER_A_FAULT) {
        await sleep(backOffMs);
        continue;
      }
      if (status === 0) throw new CommandError(`Could not reach Svix at ${base} (${text}).`, EXIT.unreachable);
      lastServedAt = Date.now();
      const body = parsed(text);
      if (status === 200 && body) return body as Body;
      const why = typeof body?.detail === 'string' ? `: ${body.detail}` : ', and not as Svix does.';
      const advice = status === 401 ? ' Check the token, and that --from is its region.' : '';
      throw new SvixRefusal(status, `GET ${base}${path} gave HTTP ${status}${why}${advice}`);
    }
  }

  /** Every item of a list, oldest first. */
  async function list<Item>(path: string, query: Record<string, string> = {}): Promise<Item[]> {
    const items: Item[] = [];
    for (let iterator: string | undefined; ;) {
      const search = new URLSearchParams({ limit: '250', order: 'ascending', ...query, ...(iterator && { iterator }) });
      const page = await get<{ data?: Item[]; done?: boolean; iterator?: string }>(`${path}?${search}`);
      if (!Array.isArray(page.data) || (!page.done && (!page.iterator || page.iterator === iterator)))
        throw new CommandError(`GET ${base}${path} did not give a page of a list, as Svix does.`);
      items.push(...page.data);
      if (page.done) return items;
      iterator = page.iterator;
    }
  }

  return { get, list };
}

export type SvixClient = ReturnType<typeof svixClient>;
