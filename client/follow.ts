// Follows a polling endpoint: long polls, with the acknowledgements of each page sent along with the next.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, Input } from './api-shapes';
import { HooklineError } from './hookline-error';
import type { Operation } from './operations';

type PollPath = '/v1/webhook-endpoints/{id}/poll';
export type PolledMessage = Answer<'post', PollPath>['data'][number];

export interface FollowOptions extends Pick<Input<'post', PollPath>, 'ack_within'> {
  /** The most messages to fetch at once; 100 unless set. A slow loop fetches fewer. */
  limit?: number;
  /** Ends the loop when nothing is ready, where it would wait. */
  untilEmpty?: boolean;
  /** Ends the loop after the message in hand, which is then acknowledged. */
  signal?: AbortSignal;
  /** Told when Hookline cannot be reached or is busy. The loop keeps trying, unless this throws. */
  onError?(error: HooklineError): void;
}

/** Under the 60 s after which many load balancers drop a silent connection. */
const WAIT = '55s';
const FIRST_PAGE_SIZE = 10;
/** A page is sized to be handled in about this time, so that its acknowledgements are not late. */
const PAGE_MS = 2000;
const REST_AFTER_ERROR_MS = 1000;

/**
 * Yields each message, and acknowledges it once the loop's body has finished with it. If the body throws or breaks, that
 * message is not acknowledged and comes again, and the rest of its page is released.
 */
export async function* follow(
  poll: Operation<'post', PollPath>,
  endpointId: string,
  { limit = 100, ack_within, untilEmpty, signal, onError }: FollowOptions = {},
): AsyncGenerator<PolledMessage, void> {
  let ack: string[] = [];
  let unhandled: PolledMessage[] = [];
  let pageSize = Math.min(limit, FIRST_PAGE_SIZE);

  function report(error: unknown): void {
    if (!(error instanceof HooklineError && error.isTemporary)) throw error;
    onError?.(error);
  }

  /** Null if it should be tried again. */
  async function fetchPage(): Promise<PolledMessage[] | null> {
    try {
      const request = { limit: pageSize, wait: untilEmpty ? '0s' : WAIT, ack, ack_within };
      return (await poll(endpointId, request, { signal })).data;
    } catch (error) {
      if (!signal?.aborted) report(error);
      await sleep(REST_AFTER_ERROR_MS, null, { signal }).catch(() => {});
      return null;
    }
  }

  try {
    while (!signal?.aborted) {
      const page = await fetchPage();
      if (!page) continue;
      [ack, unhandled] = [[], page];
      if (page.length === 0 && untilEmpty) return;
      const startedMs = performance.now();
      while (unhandled.length > 0 && !signal?.aborted) {
        const message = unhandled.shift()!;
        yield message;
        ack.push(message.delivery_id);
      }
      const thatFit = Math.floor((ack.length * PAGE_MS) / (performance.now() - startedMs));
      if (ack.length > 0) pageSize = Math.max(1, Math.min(limit, thatFit));
    }
  } finally {
    const release = unhandled.map((message) => message.delivery_id);
    if (ack.length + release.length > 0) await poll(endpointId, { limit: 0, ack, release }).catch(report);
  }
}
