// A thousand events to a hundred endpoints are too many rows for one commit, which everybody else would wait for. So
// a commit writes only so many, and stores the rest as lists, which are then written in short commits, oldest first.
import type { Capacity } from '../../dispatch/capacity';
import { type Delivery, newDelivery } from '../../domain/delivery/delivery';
import { SECOND } from '../../domain/duration';
import type { Subscription } from '../../domain/endpoint/endpoint';
import type { Event } from '../../domain/event/event';
import { newId } from '../../domain/ids';
import type { Transaction } from '../../store/database';
import { findEventHeads } from '../../store/queries/events/events';
import {
  type FanOut,
  insertFanOuts,
  oldestFanOut,
  takeOldestFanOuts,
  tenantsWithFanOuts,
} from '../../store/queries/events/fan-outs';
import type { Store } from '../../store/store';
import { lockTenantHeads } from '../../store/queries/accounts/tenants';
import { Admission } from '../../dispatch/admission';
import { type QueueWork, onQueues } from '../../dispatch/queue-work';
import { cancel } from '../delivery/pending-delivery';
import type { Released } from '../../dispatch/released';

/** A delivery that has its id, and no row yet. */
export interface Planned {
  id: string;
  event: Event;
  to: Subscription;
}

const ROWS_IN_A_COMMIT = 1000;
/** However full a commit is, each publisher gets this many rows in it. */
const LEAST_ROOM = 10;
/** A list that is this old has lost its publisher's process. */
const ABANDONED_AFTER_MS = 5 * SECOND;

function add(work: QueueWork, id: string, event: Event, endpointId: string): Delivery {
  const { endpoint, policy } = work.views.get(endpointId)!;
  const delivery = newDelivery(event, endpointId, policy, work.now, id);
  if (endpoint.settings.ordered) delivery.ordering_key = event.ordering_key ?? '';
  work.add(delivery);
  return delivery;
}

/** For each tenant that has deliveries put off, the `first_seq` of the last of its lists. */
export type PutOff = Map<string, number>;

/** Divides the deliveries of one commit into those that it writes and those that it stores as lists. */
export class Division {
  readonly now: Planned[] = [];

  private constructor(
    private readonly tx: Transaction,
    /** The tenants that have lists. Their ordered deliveries are put off too, or they would pass earlier ones. */
    private readonly behind: Set<string>,
  ) {}

  /** Call it under the tenants' locks. */
  static async begin(tx: Transaction, tenantsWithOrderedEndpoints: string[]): Promise<Division> {
    return new Division(tx, await tenantsWithFanOuts(tx, tenantsWithOrderedEndpoints));
  }

  /** Takes one publisher's deliveries, in the order of their events. */
  add(planned: Planned[]): PutOff {
    const fullAt = Math.max(ROWS_IN_A_COMMIT, this.now.length + LEAST_ROOM);
    const lists: FanOut[] = [];
    const lastLists = new Map<string, FanOut>();
    for (const delivery of planned) {
      const { id, event, to } = delivery;
      const { tenant_id } = event;
      if (this.now.length < fullAt && !(to.settings.ordered && this.behind.has(tenant_id))) {
        this.now.push(delivery);
        continue;
      }
      let list = lastLists.get(tenant_id);
      if (!list || list.deliveries.length === ROWS_IN_A_COMMIT) {
        list = { id: newId('row'), tenant_id, first_seq: event.seq, deliveries: [] };
        lastLists.set(tenant_id, list);
        lists.push(list);
        this.behind.add(tenant_id);
      }
      list.deliveries.push([id, to.id, event.id]);
    }
    if (lists.length > 0) insertFanOuts(this.tx, lists);
    return new Map(lists.map((list) => [list.tenant_id, list.first_seq]));
  }
}

/** Writes the rows. Given this process's capacity, one whose endpoint has no backlog is released in this very commit. */
export function writeDeliveries(
  store: Store,
  tx: Transaction,
  planned: Planned[],
  capacity?: Capacity,
): Promise<Released | undefined> {
  const endpointIds = planned.map(({ to }) => to.id);
  return onQueues(store, tx, endpointIds, (work) => {
    const admission = capacity && new Admission(work, capacity);
    for (const { id, event, to } of planned) {
      const delivery = add(work, id, event, to.id);
      if (work.viewOf(delivery).queue.queued === 1 && delivery.ordering_key === null)
        admission?.release(delivery, event);
    }
    return admission?.released;
  });
}

/** Writes a commit's worth of the tenant's oldest lists. Gives the `first_seq` of the next, or Infinity if none is left. */
export function writeOldestPutOff(store: Store, tenantId: string): Promise<number> {
  return store.db.transaction(async (tx) => {
    // Erasing an event takes this lock too, so it either finds these rows or is seen here.
    await lockTenantHeads(tx, [tenantId]);
    const { promised, nextSeq } = await takeOldestFanOuts(tx, tenantId, ROWS_IN_A_COMMIT);
    const heads = await findEventHeads(tx, tenantId, [...new Set(promised.map(([, , eventId]) => eventId))]);
    const events = new Map(heads.map((head) => [head.id, { ...head, data: null }]));
    const endpointIds = promised.map(([, endpointId]) => endpointId);
    await onQueues(store, tx, endpointIds, (work) => {
      for (const [deliveryId, endpointId, eventId] of promised) {
        const event = events.get(eventId);
        // Its tenant has been deleted.
        if (!event || !work.views.has(endpointId)) continue;
        const delivery = add(work, deliveryId, event, endpointId);
        if (event.data_bytes === null) cancel(work, delivery);
        else delivery.data_length = event.data_bytes;
      }
    });
    return nextSeq;
  });
}

/** True when more may be waiting. */
export async function writeAbandoned(store: Store): Promise<boolean> {
  const abandoned = await oldestFanOut(store.db, Date.now() - ABANDONED_AFTER_MS);
  if (abandoned) await writeOldestPutOff(store, abandoned.tenant_id);
  return abandoned !== undefined;
}
