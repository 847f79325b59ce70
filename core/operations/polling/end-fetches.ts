// A fetch ends with an acknowledgement, a release, or the end of its lease. Each is recorded as any other call is.
import type { Capacity } from '../../dispatch/capacity';
import { takeOverdue } from '../../dispatch/deadlines';
import { QueueWork } from '../../dispatch/queue-work';
import type { Call, Released } from '../../dispatch/released';
import type { Delivery, OwnedStage } from '../../domain/delivery/delivery';
import type { Exchange, Outcome } from '../../domain/delivery/outcome';
import { stoppedWithin } from '../../domain/downtime';
import { unacknowledged } from '../../domain/endpoint/pull';
import type { Transaction } from '../../store/database';
import { attemptsWithBodies } from '../../store/queries/deliveries/attempts';
import type { DeliveryRef } from '../../store/queries/deliveries/deliveries';
import { deleteFetches, findFetches } from '../../store/queries/deliveries/fetches';
import { acknowledgeTests } from '../../store/queries/endpoints/polls';
import { readDowntime } from '../../store/queries/upkeep/downtime';
import type { Store } from '../../store/store';
import type { EndedCall } from '../delivery/apply-call';
import { type CallResult, logAttempt } from '../delivery/call';
import { recordCalls } from '../delivery/record';
import type { Log } from '../ports';

/** What is kept of a fetch until it ends: the result of its call, but for the outcome. */
export type OpenFetch = Omit<CallResult, 'exchange'> & { exchange: Omit<Exchange, 'outcome' | 'durationMs'> };

/** What a consumer says of deliveries that it has fetched, by their ids. */
export interface Receipts {
  endpointId: string;
  ack: string[];
  release: string[];
}

const ACKNOWLEDGED: Outcome = { kind: 'acknowledged' };

function callOf(work: QueueWork, delivery: Delivery): Call {
  const { endpoint, queue, policy } = work.viewOf(delivery);
  const rules = work.rulesOf(delivery);
  const { interruptions } = queue;
  return { delivery, endpoint, rules, wire: policy.rules.wire, isProbe: false, reservedUntil: null, interruptions };
}

/** The delivery goes back to its place in the queue, and uses no attempt. */
export const givenBack = (call: Call): EndedCall => ({ call, exchange: null, trouble: null, inWorkflow: false });

function withOutcome(work: QueueWork, row: Delivery, fetch: OpenFetch, outcome: Outcome, endedAt: number): EndedCall {
  const { startedAt } = fetch.exchange;
  // The time for which it waited to be fetched is no lateness of ours, and does not count toward its retry window.
  const waitedMs = Math.max(0, startedAt - (row.next_attempt_at ?? startedAt));
  const first_attempt_at = row.first_attempt_at && row.first_attempt_at + waitedMs;
  const call = callOf(work, { ...row, first_attempt_at, next_attempt_at: row.next_attempt_at && startedAt });
  const exchange = { ...fetch.exchange, outcome, durationMs: Math.max(0, endedAt - startedAt) };
  return { ...fetch, call, exchange, inWorkflow: false };
}

/** The open fetches of these rows, by the delivery's id. */
async function readFetches(work: QueueWork, rows: Delivery[]): Promise<Map<string, OpenFetch>> {
  const claims = new Map(rows.filter((row) => row.stage === 'sending').map((row) => [row.id, row.claim_count]));
  const found = await findFetches(work.tx, [...claims.keys()]);
  const open = found.filter(({ delivery_id, claim }) => claims.get(delivery_id) === claim);
  return new Map(open.map(({ delivery_id, detail }) => [delivery_id, JSON.parse(detail)]));
}

async function record({ store, tx }: QueueWork, ended: EndedCall[]): Promise<EndedCall[]> {
  if (ended.length === 0) return ended;
  const ids = ended.map(({ call }) => call.delivery.id);
  deleteFetches(tx, ids);
  await recordCalls(store, tx, ended);
  return ended;
}

/** Whether it has been fetched, is not out with a consumer now, and would still gain from an acknowledgement. */
const takesLateAck = ({ claim_count, stage, status }: Delivery) =>
  claim_count > 0 && stage !== 'sending' && (status === 'pending' || status === 'dead' || status === 'exhausted');

/** It is logged as a second outcome of the last attempt, so the log keeps both the missed deadline and the arrival. */
async function lateAck(work: QueueWork, row: Delivery): Promise<EndedCall> {
  const last = (await attemptsWithBodies(work.tx, row.id)).at(-1);
  const startedAt = last?.started_at ?? work.now;
  const { url, destination } = work.viewOf(row).endpoint.receiver;
  const request = {
    url,
    destinationType: destination?.type,
    requestHeaders: last?.request_headers ?? {},
    remoteIp: null,
  };
  const scripted = { script: last?.script, scriptedBody: last?.scripted_body };
  const exchange = { ...request, ...scripted, response: null, startedAt, sentAt: startedAt };
  const reopened = { ...row, claim_count: row.claim_count + 1, attempt_count: Math.max(0, row.attempt_count - 1) };
  return withOutcome(work, reopened, { exchange, trouble: null }, ACKNOWLEDGED, work.now);
}

/** Records acknowledgements and releases, and gives what it recorded. An id that is unknown or settled changes nothing. */
export async function recordReceipts(work: QueueWork, receipts: Receipts[]): Promise<EndedCall[]> {
  const refs = receipts.flatMap(({ endpointId, ack, release }) =>
    [...ack, ...release].map((id) => ({ id, endpoint_id: endpointId })),
  );
  const rows = await work.read(refs);
  const fetches = await readFetches(work, rows);
  const rowsById = new Map(rows.map((row) => [row.id, row]));
  const ended = new Map<string, EndedCall>();

  for (const { endpointId, ack, release } of receipts) {
    const ownRow = (id: string) => (rowsById.get(id)?.endpoint_id === endpointId ? rowsById.get(id) : undefined);
    for (const id of release) {
      const row = ownRow(id);
      if (row && fetches.has(id) && !ended.has(id)) ended.set(id, givenBack(callOf(work, row)));
    }
    for (const id of new Set(ack)) {
      const [row, fetch] = [ownRow(id), fetches.get(id)];
      if (row && fetch) ended.set(id, withOutcome(work, row, fetch, ACKNOWLEDGED, work.now));
      else if (row && takesLateAck(row)) ended.set(id, await lateAck(work, row));
    }
    const others = ack.filter((id) => !rowsById.has(id));
    if (others.length > 0) acknowledgeTests(work.tx, endpointId, others);
  }
  return record(work, [...ended.values()]);
}

async function recordUnacknowledged(store: Store, tx: Transaction, due: DeliveryRef[]): Promise<EndedCall[]> {
  const endpointIds = due.map((row) => row.endpoint_id);
  const work = await QueueWork.lock(store, tx, endpointIds);
  const rows = (await work.read(due)).filter((row) => row.deadline_at! <= work.now);
  const [fetches, downtime] = await Promise.all([readFetches(work, rows), readDowntime(tx)]);
  const ended = rows.flatMap((row) => {
    const fetch = fetches.get(row.id);
    if (!fetch) return [];
    const { startedAt } = fetch.exchange;
    // The consumer may have tried to acknowledge it while Hookline was down.
    if (stoppedWithin(downtime, work.now - startedAt, work.now)) return givenBack(callOf(work, row));
    return withOutcome(work, row, fetch, unacknowledged(row.deadline_at! - startedAt), row.deadline_at!);
  });
  return record(work, ended);
}

export function logAttempts(log: Log, recorded: EndedCall[]): void {
  for (const { call, exchange } of recorded) if (exchange) logAttempt(log, call, exchange);
}

/** `takeOverdue`, but a lease that a consumer has let run out is first recorded as a failed attempt. */
export async function takeOverdueWithFetches(
  { store, log }: { store: Store; log: Log },
  stage: OwnedStage,
  due: DeliveryRef[],
  capacity: Capacity,
): Promise<Released> {
  if (stage === 'sending') logAttempts(log, await store.db.transaction((tx) => recordUnacknowledged(store, tx, due)));
  return takeOverdue(store, stage, due, capacity);
}
