// Turns claimed deliveries into a page of messages, and notes in the store which ones their consumer is given.
import { MAX_PAGE_BYTES } from '../../dispatch/pull';
import { onQueues } from '../../dispatch/queue-work';
import { countCall } from '../../dispatch/rate-count';
import type { Call } from '../../dispatch/released';
import type { Exchange } from '../../domain/delivery/outcome';
import { sharingCommits } from '../../store/batched';
import type { Transaction } from '../../store/database';
import { type FetchRow, insertFetches } from '../../store/queries/deliveries/fetches';
import type { Store } from '../../store/store';
import type { EndedCall } from '../delivery/apply-call';
import type { CallResult } from '../delivery/call';
import { recordCalls, rowsOf } from '../delivery/record';
import { givenBack, type OpenFetch } from './end-fetches';

/** A signed message, as a consumer gets it. */
export interface PolledMessage {
  delivery_id: string;
  event_id: string;
  event_type: string;
  attempt: number;
  headers: Record<string, string>;
  body: string;
  ack_by: number;
}

/** A call that has been prepared. It has a `message` if there is something to hand out, and otherwise has ended. */
type Prepared = EndedCall & { message?: Omit<PolledMessage, 'ack_by'> };

interface Page {
  prepared: Prepared[];
  ackWithinMs: number | undefined;
}

/** Bounds how far past a page's size the bodies in memory can grow, as a script may make them much larger. */
const PREPARED_AT_ONCE = 50;
/** A slow script gives a shorter page, well before the claims run out. */
const PREPARING_MS = 1000;
const MESSAGES_IN_A_COMMIT = 512;

function preparedOf(call: Call, result: CallResult): Prepared {
  const { id: delivery_id, event_id, event_type, attempt_count } = call.delivery;
  const toFetch = result.exchange?.toFetch;
  const message = toFetch && { delivery_id, event_id, event_type, attempt: attempt_count + 1, ...toFetch };
  return { ...result, call, inWorkflow: false, message };
}

function openFetchOf({ call: _call, message: _message, inWorkflow: _in, ...result }: Prepared, now: number): OpenFetch {
  const { toFetch: _toFetch, outcome: _outcome, ...exchange }: Exchange = result.exchange!;
  return { ...result, exchange: { ...exchange, startedAt: now, sentAt: now } };
}

/** Starts the lease of each message that is still to be sent, and records the calls that have nothing to hand out. */
async function noteFetches(store: Store, tx: Transaction, pages: Page[]): Promise<PolledMessage[][]> {
  const all = pages.flatMap((page) => page.prepared);
  const ended: EndedCall[] = [];
  const endpointIds = all.map(({ call }) => call.endpoint.id);
  const messages = await onQueues(store, tx, endpointIds, async (work) => {
    const rowOf = await rowsOf(work, all);
    const fetches: FetchRow[] = [];

    function handOut(prepared: Prepared, ackWithinMs = prepared.call.rules.timeout): PolledMessage | [] {
      const { call, message } = prepared;
      const row = rowOf(call.delivery);
      const isOurs =
        row?.status === 'pending' && row.stage === 'sending' && row.claim_count === call.delivery.claim_count;
      if (!message || !isOurs) {
        ended.push(message ? givenBack(call) : prepared);
        return [];
      }
      countCall(work, call, work.now);
      const ack_by = work.now + ackWithinMs;
      work.move(row, { deadline_at: ack_by });
      const detail = JSON.stringify(openFetchOf(prepared, work.now));
      fetches.push({ delivery_id: row.id, claim: row.claim_count, detail });
      return { ...message, ack_by };
    }

    const handedOut = pages.map((page) => page.prepared.flatMap((it) => handOut(it, page.ackWithinMs)));
    insertFetches(tx, fetches);
    return handedOut;
  });
  if (ended.length > 0) await recordCalls(store, tx, ended);
  return messages;
}

/** Gives the function that makes a page of claimed calls. What does not fit, or has lost its consumer, is given back. */
export function createHandOut(store: Store, makeCall: (call: Call) => Promise<CallResult>) {
  const commit = sharingCommits(store.db, (tx, pages: Page[]) => noteFetches(store, tx, pages), {
    maxWeight: MESSAGES_IN_A_COMMIT,
    weightOf: (page) => page.prepared.length,
  });

  return async function handOut(calls: Call[], ackWithinMs: number | undefined, signal: AbortSignal) {
    const prepared: Prepared[] = [];
    let bytes = 0;
    const until = performance.now() + PREPARING_MS;
    const hasRoom = () => bytes <= MAX_PAGE_BYTES && (prepared.length === 0 || performance.now() < until);
    while (prepared.length < calls.length && hasRoom()) {
      const some = calls.slice(prepared.length, prepared.length + PREPARED_AT_ONCE);
      for (const next of await Promise.all(some.map(async (call) => preparedOf(call, await makeCall(call))))) {
        const isFirst = bytes === 0;
        if (next.message) bytes += Buffer.byteLength(JSON.stringify(next.message));
        prepared.push(next.message && !isFirst && bytes > MAX_PAGE_BYTES ? givenBack(next.call) : next);
      }
    }
    prepared.push(...calls.slice(prepared.length).map(givenBack));
    return commit({ prepared: signal.aborted ? calls.map(givenBack) : prepared, ackWithinMs });
  };
}
