import { setTimeout as sleep } from 'node:timers/promises';
import type { Exchange } from '../../domain/delivery/outcome';
import { count, countAttempt } from '../../domain/delivery/counts';
import { type Delivery, ended, ownedBy } from '../../domain/delivery/delivery';
import { SECOND } from '../../domain/duration';
import { tallyCall } from '../../domain/endpoint/health';
import { timeOfId } from '../../domain/ids';
import { SLOW_CALL_MS } from '../../domain/endpoint/queue';
import { afterCall, nextAfter } from '../../domain/delivery/retry';
import { attemptOf, insertAttempts, isLogged, type LoggedAttempt } from '../../store/queries/deliveries/attempts';
import { sharingCommits } from '../../store/batched';
import { StoreUnavailable, type Transaction } from '../../store/database';
import { findEventHeads } from '../../store/queries/events/events';
import type { Store } from '../../store/store';
import { type QueueWork, onQueues } from '../../dispatch/queue-work';
import type { Call } from '../ports';
import { countCall } from '../../dispatch/rate-count';

export interface Outcome {
  call: Call;
  /** Null when our own trouble kept the call from being made. */
  exchange: Exchange | null;
  /** Where the row goes if it needs another attempt: a workflow sleeps by itself, and a direct send needs one. */
  waitsAs: 'sleeping' | 'unscheduled';
  /** An earlier try at this commit failed, and may have gone through all the same. */
  repeated: boolean;
}

const OUTCOMES_IN_A_COMMIT = 512;
const RETRY_MS = 400;
const OWN_TROUBLE_WAIT_MS = 5 * SECOND;

/** Gives the function that records an outcome. The call has been made, so it is the commit that is tried again. */
export function createRecord(store: Store): (outcome: Outcome) => Promise<Delivery | null> {
  const record = sharingCommits(store.db, (tx, outcomes: Outcome[]) => recordOutcomes(store, tx, outcomes), {
    maxWeight: OUTCOMES_IN_A_COMMIT,
  });

  return async function recordUntilDone(outcome) {
    for (;;) {
      try {
        return await record(outcome);
      } catch (error) {
        outcome = { ...outcome, repeated: true };
        if (!(error instanceof StoreUnavailable)) break;
        await sleep(RETRY_MS);
      }
    }
    // The fault may lie with another outcome that shared the commit.
    return (await store.db.transaction((tx) => recordOutcomes(store, tx, [outcome])))[0] ?? null;
  };
}

/** Logs the attempts and moves their rows on, in one commit. Gives each row as it then is; null for one that is gone. */
function recordOutcomes(store: Store, tx: Transaction, outcomes: Outcome[]): Promise<(Delivery | null)[]> {
  const endpointIds = outcomes.map(({ call }) => call.endpoint.id);
  return onQueues(store, tx, endpointIds, async (work) => {
    const doubted = new Set<string>();
    for (const { call, repeated } of outcomes) {
      if (repeated || work.views.get(call.endpoint.id)?.queue.interruptions !== call.interruptions)
        doubted.add(call.endpoint.id);
    }
    const toRead = outcomes.map(({ call }) => call.delivery).filter((row) => doubted.has(row.endpoint_id));
    const current = new Map((await work.read(toRead)).map((row) => [row.id, row]));

    const logged: LoggedAttempt[] = [];
    const rows: (Delivery | null)[] = [];
    for (const outcome of outcomes) {
      const { id, endpoint_id, claim_count: claim } = outcome.call.delivery;
      const row = doubted.has(endpoint_id) ? current.get(id) : { ...outcome.call.delivery };
      rows.push(row ?? null);
      if (!row || (outcome.repeated && (await isLogged(work.tx, id, claim)))) continue;
      const attempt = apply(work, row, outcome);
      if (!attempt) continue;
      if (row.status === 'cancelled' && (await isErased(work, row))) attempt.response_body = null;
      logged.push({ deliveryId: id, claim, attempt });
    }
    insertAttempts(work.tx, logged);
    return rows;
  });
}

async function isErased(work: QueueWork, { tenant_id, event_id }: Delivery): Promise<boolean> {
  return (await findEventHeads(work.tx, tenant_id, [event_id]))[0]?.data_bytes == null;
}

/** Returns the attempt to log, if a call was made. */
function apply(work: QueueWork, row: Delivery, { call, exchange, waitsAs }: Outcome) {
  // After a lease has run out, the row may have been claimed again. That later claim then decides, but for a success.
  const isOurs = row.claim_count === call.delivery.claim_count;
  const decides = isOurs && row.status === 'pending';
  const waitUntil = (at: number) => ({ next_attempt_at: at, ...ownedBy(waitsAs, at) });
  if (isOurs && row.status !== 'pending' && row.stage) work.move(row, { stage: null, due_at: null });
  countCall(work, call, exchange && (exchange.sentAt ?? exchange.startedAt));

  if (!exchange) {
    if (decides) work.move(row, waitUntil(work.now + OWN_TROUBLE_WAIT_MS));
    return null;
  }
  const { outcome } = exchange;
  if (outcome.kind === 'failed' && outcome.errorClass === 'ssrf_rejected') {
    if (decides)
      work.move(row, { ...ended('failed', work.now), error_class: 'ssrf_rejected', error_message: outcome.message });
    return null;
  }

  const state = afterCall(call.delivery, exchange, call.rules);
  const next = nextAfter(state, exchange, call.rules, Math.random());
  if (decides) work.move(row, Object.assign(next.status === 'pending' ? waitUntil(next.next_attempt_at) : next, state));
  else if (isOurs) work.move(row, state);
  else if (row.status === 'pending' && next.status === 'delivered') work.interrupt(row, { ...state, ...next });

  noteOnQueue(work, row, call, exchange, state);
  return attemptOf(exchange, call.delivery.attempt_count + 1, state.error_class);
}

function noteOnQueue(
  work: QueueWork,
  row: Delivery,
  call: Call,
  exchange: Exchange,
  state: ReturnType<typeof afterCall>,
) {
  const view = work.viewOf(row);
  const { queue, endpoint, policy } = view;
  queue.pace = exchange.durationMs > SLOW_CALL_MS || state.error_class === 'timeout' ? 'slow' : 'quick';
  queue.progress_at = work.now;
  if (row.status === 'delivered')
    queue.newest_delivered_at = Math.max(queue.newest_delivered_at ?? 0, timeOfId(row.id));
  if (endpoint.status === 'active' && endpoint.epoch === call.endpoint.epoch) {
    const counted = { errorClass: state.error_class, responseStatus: state.response_status, at: work.now };
    work.setTally(view, tallyCall(queue.tally, counted, policy.rules.disable));
  }
  countAttempt(work.countsOf(row), state.error_class, exchange.durationMs);
  if (row.status === 'pending') count(work.countsOf(row), 'retried');
}
