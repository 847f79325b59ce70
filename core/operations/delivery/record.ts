import { setTimeout as sleep } from 'node:timers/promises';
import { onQueues, type QueueWork } from '../../dispatch/queue-work';
import type { Delivery } from '../../domain/delivery/delivery';
import { NO_DOWNTIME } from '../../domain/downtime';
import { sharingCommits } from '../../store/batched';
import { StoreUnavailable, type Transaction } from '../../store/database';
import { insertAttempts, isLogged, type LoggedAttempt } from '../../store/queries/deliveries/attempts';
import { eraseDeliveryDetails } from '../../store/queries/deliveries/erasure';
import { findEventHeads } from '../../store/queries/events/events';
import { readDowntime } from '../../store/queries/upkeep/downtime';
import type { Store } from '../../store/store';
import { applyCall, type EndedCall } from './apply-call';

/** `isRepeat`: an earlier try at the commit failed, and may have gone through all the same. */
type ToRecord = EndedCall & { isRepeat?: true };

const CALLS_IN_A_COMMIT = 512;
const RETRY_MS = 400;

/**
 * Gives the function that records a call, and resolves with its row as it then is; null if that is gone. The call has
 * been made, so it is the commit that is tried again.
 */
export function createRecord(store: Store): (ended: EndedCall) => Promise<Delivery | null> {
  const record = sharingCommits(store.db, (tx, calls: ToRecord[]) => recordCalls(store, tx, calls), {
    maxWeight: CALLS_IN_A_COMMIT,
  });

  return async function recordUntilDone(ended: ToRecord) {
    for (;;) {
      try {
        return await record(ended);
      } catch (error) {
        ended = { ...ended, isRepeat: true };
        if (!(error instanceof StoreUnavailable)) break;
        await sleep(RETRY_MS);
      }
    }
    // The fault may lie with another call that shared the commit.
    return (await store.db.transaction((tx) => recordCalls(store, tx, [ended])))[0] ?? null;
  };
}

/** Gives the function that finds a call's row. A row is read again only if somebody may have touched it since the claim. */
export async function rowsOf(work: QueueWork, calls: ToRecord[]): Promise<(claimed: Delivery) => Delivery | undefined> {
  const isInDoubt = ({ call, isRepeat }: ToRecord) =>
    isRepeat || work.views.get(call.endpoint.id)?.queue.interruptions !== call.interruptions;
  const doubted = new Set(calls.filter(isInDoubt).map(({ call }) => call.endpoint.id));
  const claimed = calls.map(({ call }) => call.delivery);
  const read = await work.read(claimed.filter((row) => doubted.has(row.endpoint_id)));
  await work.withRules(claimed);
  const current = new Map(read.map((row) => [row.id, row]));
  return (row) => (doubted.has(row.endpoint_id) ? current.get(row.id) : { ...row });
}

const mayMeetRetryWindow = ({ call, exchange }: ToRecord) =>
  call.rules.retry.window !== null && exchange?.outcome.kind !== 'acknowledged';

async function isErased(work: QueueWork, { tenant_id, event_id }: Delivery): Promise<boolean> {
  return (await findEventHeads(work.tx, tenant_id, [event_id]))[0]?.data_bytes == null;
}

/** Logs the attempts and moves their rows on, in one commit. */
export async function recordCalls(store: Store, tx: Transaction, calls: ToRecord[]): Promise<(Delivery | null)[]> {
  const endpointIds = calls.map(({ call }) => call.endpoint.id);
  const erasedIds: string[] = [];
  const recorded = await onQueues(store, tx, endpointIds, async (work) => {
    const rowOf = await rowsOf(work, calls);
    const downtime = calls.some(mayMeetRetryWindow) ? await readDowntime(tx) : NO_DOWNTIME;
    const logged: LoggedAttempt[] = [];
    const rows: (Delivery | null)[] = [];
    for (const ended of calls) {
      const { id, claim_count: claim } = ended.call.delivery;
      const row = rowOf(ended.call.delivery);
      rows.push(row ?? null);
      if (!row || (ended.isRepeat && (await isLogged(tx, id, claim)))) continue;
      if (row.status !== 'pending' && (await isErased(work, row))) erasedIds.push(id);
      const attempt = applyCall(work, row, ended, downtime);
      if (!attempt) continue;
      logged.push({ deliveryId: id, endpointId: row.endpoint_id, claim, attempt });
    }
    insertAttempts(tx, logged);
    return rows;
  });
  if (erasedIds.length > 0) await eraseDeliveryDetails(tx, erasedIds);
  return recorded;
}
