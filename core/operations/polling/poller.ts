import type { Destination } from '../../destinations/destination';
import { type ClaimedPage, claimPages } from '../../dispatch/pull';
import { onQueues, QueueWork } from '../../dispatch/queue-work';
import { SECOND } from '../../domain/duration';
import type { Principal } from '../../domain/principal';
import { batched, sharingCommits } from '../../store/batched';
import type { Transaction } from '../../store/database';
import { findReady, takeTest } from '../../store/queries/endpoints/polls';
import type { Store } from '../../store/store';
import { endpointFor } from '../accounts/access';
import { createMakeCall } from '../delivery/call';
import type { Log } from '../ports';
import { logAttempts, type Receipts, recordReceipts } from './end-fetches';
import { createHandOut, type PolledMessage } from './hand-out';
import { requireMayPoll } from './tokens';
import { WaitingPolls } from './waiting-polls';

export interface Poll extends Receipts {
  principal: Principal;
  /** With 0, the poll only acknowledges and releases. */
  limit: number;
  waitMs: number;
  /** The policy's `timeout` unless given. */
  ackWithinMs?: number | undefined;
  /** Aborts when the consumer has gone. */
  signal: AbortSignal;
  /** Runs each piece of work, but not the waits between them, within the caller's limits. */
  inTurn?<Result>(work: () => Promise<Result>): Promise<Result>;
}

const ROWS_IN_A_COMMIT = 512;
const POLLS_IN_A_QUERY = 500;
/** A poll that is not to wait any longer still looks this long past rows that cannot go, for one that can. */
const SEARCH_MS = SECOND;

/** A poll makes no connection, so our network is never why it fails. */
const NO_TROUBLE_WATCH = { report: <Trouble>(trouble: Trouble) => trouble, troubleBehind: () => null };

/** Gives the refusal of a poll whose token or endpoint has changed since it arrived. It must not fail the others. */
function refusalOf(work: QueueWork, { principal, endpointId }: Poll): Error | null {
  try {
    requireMayPoll(principal, endpointId, work.views.get(endpointId)?.endpoint);
    return null;
  } catch (error) {
    return error as Error;
  }
}

const endpointIdsOf = (polls: Poll[]) => polls.map((poll) => poll.endpointId);

/** Records the polls' receipts first, as they make room and free ordering keys. Then claims a page for each. */
async function claimAll(store: Store, tx: Transaction, polls: Poll[], log: Log) {
  const withReceipts = polls.filter(({ ack, release }) => ack.length + release.length > 0);
  const locked = withReceipts.length > 0 && (await QueueWork.lock(store, tx, endpointIdsOf(polls)));
  const recorded = locked ? await recordReceipts(locked, withReceipts) : [];

  const pages = new Map<Poll, ClaimedPage | Error>();
  await onQueues(store, tx, endpointIdsOf(polls), (work) => {
    const byEndpoint = new Map<string, Poll[]>();
    for (const poll of polls) {
      const refusal = refusalOf(work, poll);
      if (refusal) pages.set(poll, refusal);
      else byEndpoint.set(poll.endpointId, [...(byEndpoint.get(poll.endpointId) ?? []), poll]);
    }
    const claims = [...byEndpoint].map(async ([endpointId, its]) => {
      const limits = its.map((poll) => poll.limit);
      const claimed = await claimPages(work, work.views.get(endpointId)!, limits);
      for (const [at, poll] of its.entries()) pages.set(poll, claimed[at]!);
    });
    return Promise.all(claims);
  });

  return () => {
    logAttempts(log, recorded);
    return polls.map((poll) => pages.get(poll)!);
  };
}

/** Serves this process's polls. A poll is a claim, and its acknowledgement is the record of the call. */
export function createPoller({ store, destination, log }: { store: Store; destination: Destination; log: Log }) {
  const waiting = new WaitingPolls(store);
  const claim = sharingCommits(store.db, (tx, polls: Poll[]) => claimAll(store, tx, polls, log), {
    maxWeight: ROWS_IN_A_COMMIT,
    weightOf: ({ limit, ack, release }) => limit + ack.length + release.length,
  });
  const handOut = createHandOut(store, createMakeCall({ store, destination, troubles: NO_TROUBLE_WATCH, log }));
  const whatIsReady = batched(
    async (endpointIds: string[]) => {
      const ready = await findReady(store.db, { endpointIds }, store.clock.now());
      return endpointIds.map((id) => ready.filter((it) => it.endpoint_id === id).map((it) => it.has));
    },
    { maxWeight: POLLS_IN_A_QUERY },
  );

  function fetchTest({ principal, endpointId }: Poll): Promise<PolledMessage[]> {
    return store.db.transaction(async (tx) => {
      const work = await QueueWork.lock(store, tx, [endpointId]);
      requireMayPoll(principal, endpointId, work.views.get(endpointId)?.endpoint);
      const test = await takeTest(tx, endpointId, work.now);
      return test ? [JSON.parse(test.message)] : [];
    });
  }

  /** Looks once. A poll that has nothing to record and nothing to fetch only reads. */
  async function look(poll: Poll): Promise<{ messages: PolledMessage[]; hasMoved: boolean }> {
    const ready = poll.limit > 0 ? await whatIsReady(poll.endpointId) : [];
    const tests = ready.includes('test') ? await fetchTest(poll) : [];
    if (!ready.includes('deliveries') && poll.ack.length + poll.release.length === 0)
      return { messages: tests, hasMoved: false };
    const { calls, hasMoved } = await claim({ ...poll, limit: poll.limit - tests.length });
    const messages = calls.length > 0 ? await handOut(calls, poll.ackWithinMs, poll.signal) : [];
    return { messages: [...tests, ...messages], hasMoved };
  }

  /** Resolves as soon as there is a message, or else with none when the wait is over. */
  async function poll(given: Poll): Promise<PolledMessage[]> {
    const { principal, endpointId, signal, limit, inTurn = (work) => work() } = given;
    // A token was checked against this endpoint when it signed in.
    if (!principal.poll_token_hash)
      requireMayPoll(principal, endpointId, (await endpointFor(store, principal, endpointId)).endpoint);
    const searchUntil = performance.now() + SEARCH_MS;

    return waiting.during(endpointId, { waitMs: limit > 0 ? given.waitMs : 0, signal }, async (waiter) => {
      for (let next = given; ; next = { ...given, ack: [], release: [] }) {
        const { messages, hasMoved } = await inTurn(() => look(next));
        if (messages.length > 0 || signal.aborted) return messages;
        const searchesOn = hasMoved && (!waiter.isOver || performance.now() < searchUntil);
        if (!searchesOn && !(await waiter.next())) return [];
      }
    });
  }

  return { poll, endWaits: () => waiting.close() };
}

export type Poller = ReturnType<typeof createPoller>;
