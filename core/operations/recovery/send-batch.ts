import { QueueWork } from '../../dispatch/queue-work';
import { AHEAD_OF_BACKLOG, type Delivery, newDelivery, newReplay, queued } from '../../domain/delivery/delivery';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { batchSizeFor, givesUpOn } from '../../domain/recovery/pacing';
import type { Recovery } from '../../domain/recovery/recovery';
import type { Transaction } from '../../store/database';
import { lockTenantHeads } from '../../store/queries/accounts/tenants';
import { DELIVERY_LINKS } from '../../store/queries/deliveries/replays';
import { readQueues } from '../../store/queries/endpoints/queues';
import { findEventHeads } from '../../store/queries/events/events';
import { addOperatorEvents } from '../../store/queries/events/operator-events';
import {
  type Bookmark,
  bookmarksOf,
  deleteBookmarks,
  findBookmarks,
  insertBookmarks,
} from '../../store/queries/recoveries/bookmarks';
import { deliveriesTo, rereadDeliveries } from '../../store/queries/recoveries/candidates';
import { lockRecoveries, RECOVERY_PROGRESS } from '../../store/queries/recoveries/recoveries';
import type { Store } from '../../store/store';
import { actionOn, type Chosen, chooseNext, ROWS_IN_A_STEP } from './selection';

interface Batch extends Chosen {
  endpoint: Endpoint;
}

type Cursor = Partial<Pick<Recovery, 'visited_id' | 'revisited_id'>>;

/** An endpoint with a low limit still has this many rows looked at, so that a step gets past ones that are not wanted. */
const LEAST_ROWS = 100;

async function chooseBatch(store: Store, recovery: Recovery, endpoint: Endpoint, after: string, share: number) {
  if (endpoint.status !== 'active') return { endpoint, choices: [], next: after };
  const size = batchSizeFor(endpoint);
  const found = await chooseNext(store, recovery, endpoint, after, Math.min(share, Math.max(size, LEAST_ROWS)));
  const choices = found.choices.filter(({ action }) => action !== 'leave');
  return {
    endpoint,
    choices: choices.slice(0, size),
    next: choices.length > size ? choices[size - 1]!.position : found.next,
  };
}

/** Replays and retries the chosen deliveries that still call for it, each at the end of its queue. */
async function sendAgain(work: QueueWork, recovery: Recovery, batches: Batch[]): Promise<Delivery[]> {
  const ids = batches.flatMap(({ choices }) => choices.flatMap((it) => (it.action === 'send' ? [] : it.deliveryId)));
  const rows = await rereadDeliveries(work.tx, recovery, ids);
  const sent: Delivery[] = [];
  const retried: Delivery[] = [];
  for (const row of rows.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
    const action = actionOn(recovery, row);
    if (action === 'replay') {
      const replay = { ...newReplay(row, work.viewOf(row).policy, work.now), recovery_id: recovery.id };
      work.add(replay);
      sent.push(replay);
    } else if (action === 'retry' && row.recovery_id !== recovery.id) {
      // An open circuit would hold it again anywhere but at the head of the queue.
      const queued_at = work.viewOf(row).queue.circuit ? AHEAD_OF_BACKLOG : work.now;
      const due = { queued_at, next_attempt_at: Math.min(row.next_attempt_at!, work.now) };
      work.move(row, { ...due, ...queued(due) });
      row.retried_by = row.retried_by ? `${row.retried_by} ${recovery.id}` : recovery.id;
      retried.push(row);
    }
  }
  work.tx.update(DELIVERY_LINKS, retried);
  recovery.replayed += sent.length;
  recovery.retried += retried.length;
  return [...sent, ...retried];
}

/** Makes a first delivery of each chosen event that still has its data, and still has none to the endpoint. */
async function sendAnew(work: QueueWork, recovery: Recovery, { endpoint, choices }: Batch): Promise<Delivery[]> {
  const chosen = choices.flatMap((it) => (it.action === 'send' ? it.event : []));
  if (chosen.length === 0) return [];
  const [events, deliveries] = await Promise.all([
    findEventHeads(
      work.tx,
      endpoint.tenant_id,
      chosen.map((event) => event.id),
    ),
    deliveriesTo(
      work.tx,
      endpoint,
      chosen.map((event) => event.seq),
    ),
  ]);
  const { policy } = work.views.get(endpoint.id)!;
  const hasDelivery = new Set(deliveries.map((row) => row.event_id));
  const unsent = events.filter((event) => event.data_bytes !== null && !hasDelivery.has(event.id));
  recovery.replayed += unsent.length;
  return unsent
    .toSorted((a, b) => a.seq - b.seq)
    .map((event) => {
      const fresh = newDelivery({ ...event, data: null }, endpoint.id, policy, work.now);
      const delivery = { ...fresh, data_length: event.data_bytes!, recovery_id: recovery.id };
      work.add(delivery);
      return delivery;
    });
}

async function endIfDone(tx: Transaction, recovery: Recovery, now: number): Promise<void> {
  if (recovery.visited_id !== null || (await bookmarksOf(tx, recovery.id, '', 1)).length > 0) return;
  const { id, tenant_id, endpoint_id, total, replayed, skipped_endpoints } = recovery;
  // A recovery whose only endpoint was given up on has not done its job.
  recovery.status = endpoint_id !== null && skipped_endpoints > 0 ? 'cancelled' : 'completed';
  recovery.ended_at = now;
  if (recovery.status === 'completed')
    addOperatorEvents(tx, 'hookline.recovery.completed', [
      { recovery_id: id, tenant_id, endpoint_id, total, replayed },
    ]);
}

const STEP_MARKS = ['status', 'visited_id', 'revisited_id', 'replayed', 'retried', 'skipped_endpoints'] as const;

/**
 * Gives each of these endpoints its next batch, and moves the recovery's cursor, in one commit. The batches are chosen
 * with no lock held, and checked again under the locks. Gives the ids of the deliveries that were sent.
 */
export async function sendBatch(
  store: Store,
  seen: Recovery,
  endpointIds: string[],
  cursor: Cursor,
): Promise<string[]> {
  const [views, bookmarks] = await Promise.all([
    readQueues(store, store.db, endpointIds),
    findBookmarks(store.db, seen.id, endpointIds),
  ]);
  const bookmarkAt = (id: string) => bookmarks.find((it) => it.endpoint_id === id);
  const share = Math.ceil(ROWS_IN_A_STEP / views.size);
  const chosen = await Promise.all(
    [...views].map(([id, { endpoint }]) => chooseBatch(store, seen, endpoint, bookmarkAt(id)?.position ?? '', share)),
  );
  const batches = chosen.filter(({ choices, next }) => choices.length > 0 || next !== null);

  return store.db.transaction(async (tx) => {
    // Erasure and retention take the tenant's lock too, so the events stay as they are found.
    await lockTenantHeads(tx, [...new Set(batches.map(({ endpoint }) => endpoint.tenant_id))]);
    const work = await QueueWork.lock(
      store,
      tx,
      batches.map(({ endpoint }) => endpoint.id),
    );
    const [recovery] = await lockRecoveries(tx, [seen.id]);
    // It was cancelled, or another try of this step has done the work.
    if (!recovery || STEP_MARKS.some((mark) => recovery[mark] !== seen[mark])) return [];

    const open = batches.filter(({ endpoint }) => work.views.get(endpoint.id)?.endpoint.status === 'active');
    const sent = await sendAgain(work, recovery, open);
    for (const batch of open) sent.push(...(await sendAnew(work, recovery, batch)));

    const kept: Bookmark[] = [];
    for (const batch of batches) {
      const { id, tenant_id } = batch.endpoint;
      const endpoint = work.views.get(id)?.endpoint;
      const position = open.includes(batch) ? batch.next : (bookmarkAt(id)?.position ?? '');
      const marker_id = sent.find((row) => row.endpoint_id === id)?.id ?? null;
      if (!endpoint || givesUpOn(recovery, endpoint, work.now)) recovery.skipped_endpoints++;
      else if (position !== null)
        kept.push({ recovery_id: recovery.id, endpoint_id: id, tenant_id, position, marker_id });
    }
    deleteBookmarks(tx, recovery.id, endpointIds);
    insertBookmarks(tx, kept);
    Object.assign(recovery, cursor, { total: Math.max(recovery.total, recovery.replayed), waiting_for: null });
    await endIfDone(tx, recovery, work.now);
    tx.update(RECOVERY_PROGRESS, [recovery]);
    await work.save();
    return sent.map((row) => row.id);
  });
}
