// Keeps one tenant's requests from slowing everybody else's, or filling the memory. The counts are for this process.
import type { ServerResponse } from 'node:http';
import { LRUCache } from 'lru-cache';
import { SECOND } from '../../core/domain/duration';
import type { Principal } from '../../core/domain/principal';
import { Problem } from '../../core/domain/problem';
import { pollTurns, TenantTurns, type TurnKind } from './tenant-turns';

export interface RequestLimits {
  /** Requests that are being read, waiting, running or being sent. */
  atOnce: number;
  perSecond: number;
  /** Polls count apart from other requests, as most of them only wait. */
  pollsAtOnce: number;
  /** Whether they also hold for publisher keys that belong to a tenant. */
  limitPublishers: boolean;
}

/** A tenant that has been quiet may send this many seconds' worth of requests in a burst. */
const BURST_SECONDS = 10;
/** A request counts as one more for each this many bytes of its body and its response. */
const BYTES_AS_A_REQUEST = 64 * 1024;
/** A response is dropped when its reader has taken nothing for this long. */
const STALLED_MS = 30 * SECOND;
/** The size of `{"data":[]}`. */
const EMPTY_PAGE_BYTES = 11;
const MOST_TENANTS = 100_000;

export class TooManyRequests extends Problem {
  constructor(
    detail: string,
    readonly retryAfterSeconds = 1,
  ) {
    super('too_many_requests', detail);
  }
}

interface Usage {
  open: number;
  /** Of responses that their readers have not taken yet. */
  unsentBytes: number;
  turns: Pick<TenantTurns, 'run'>;
  /** A token bucket, which a large response can overdraw. */
  tokens: number;
  filledAt: number;
}

/** One admitted request. */
export interface Admission {
  /** Runs `work` in the tenant's turn. */
  inTurn<Result>(work: () => Promise<Result>, kind?: TurnKind): Promise<Result>;
  /** Call with the size of the response as it is written. */
  sending(bytes: number): void;
}

const UNLIMITED: Admission = { inTurn: (work) => work(), sending() {} };

/** Counts the request until its response closes. Throws `TooManyRequests` past a limit. */
export type Admit = (principal: Principal, response: ServerResponse, isPoll?: boolean) => Admission;

export function createTenantLimits({ atOnce, perSecond, pollsAtOnce, limitPublishers }: RequestLimits): Admit {
  const burst = perSecond * BURST_SECONDS;
  const tenants = new LRUCache<string, Usage, { isPoll: boolean }>({
    max: MOST_TENANTS,
    memoMethod: (_key, _stale, { context }) => ({
      open: 0,
      unsentBytes: 0,
      turns: context.isPoll ? pollTurns() : new TenantTurns(),
      tokens: burst,
      filledAt: performance.now(),
    }),
  });

  function requireTokens(usage: Usage): void {
    const now = performance.now();
    usage.tokens = Math.min(burst, usage.tokens + ((now - usage.filledAt) / SECOND) * perSecond);
    usage.filledAt = now;
    if (usage.tokens >= 1) return;
    const seconds = Math.ceil((1 - usage.tokens) / perSecond);
    throw new TooManyRequests(`This tenant is over its limit of ${perSecond} requests a second.`, seconds);
  }

  /** A response that is not being read counts as more requests, and the larger it is the more. */
  function requireRoom(usage: Usage, others: number): void {
    if (others + usage.unsentBytes / (8 * BYTES_AS_A_REQUEST) < atOnce) return;
    throw new TooManyRequests(`This tenant is over its limit of ${atOnce} requests at once.`);
  }

  return function admit({ role, tenant_id }, response, isPoll = false) {
    const isPublisher = role === 'publisher';
    if (!isPoll && (tenant_id === null || (isPublisher && !limitPublishers))) return UNLIMITED;
    if (response.closed) throw new Problem('malformed_request', 'The connection has closed.');
    // Publishers count apart, so that a busy portal never holds up its own tenant's events.
    const usage = tenants.memo(`${isPoll ? 'poll' : role} ${tenant_id ?? ''}`, { context: { isPoll } });
    if (isPoll && usage.open >= pollsAtOnce)
      throw new TooManyRequests(`This tenant is over its limit of ${pollsAtOnce} polls at once.`);
    requireRoom(usage, isPoll ? 0 : usage.open);
    requireTokens(usage);
    if (!isPoll) usage.tokens -= 1 + (Number(response.req.headers['content-length']) || 0) / BYTES_AS_A_REQUEST;
    usage.open++;
    let unsentBytes = 0;
    const admittedAt = performance.now();
    response.once('close', () => {
      // A poll that brings messages or waits for them is paced by that. Any other counts as a request.
      if (isPoll && unsentBytes <= EMPTY_PAGE_BYTES && performance.now() - admittedAt < SECOND) usage.tokens--;
      usage.open--;
      usage.unsentBytes -= unsentBytes;
    });

    const inTurn: Admission['inTurn'] = (work, kind) =>
      usage.turns.run(async () => {
        if (response.closed) throw new Problem('malformed_request', 'The connection has closed.');
        requireRoom(usage, 0);
        return work();
      }, kind);

    return {
      // Publishes are cheap only because many share one commit.
      inTurn: isPublisher || tenant_id === null ? UNLIMITED.inTurn : inTurn,
      sending(bytes) {
        if (!isPoll) usage.tokens -= bytes / BYTES_AS_A_REQUEST;
        if (response.closed) return;
        usage.unsentBytes += unsentBytes = bytes;
        response.setTimeout(STALLED_MS);
      },
    };
  };
}
