import { Allowance } from '../domain/allowance';
import { type Delivery, queued } from '../domain/delivery';
import { sharingCommits } from '../store/batched';
import type { DeliveryRef } from '../store/deliveries';
import type { Store } from '../store/store';
import { Admission } from './admission';
import { type LaneWork, onLanes } from './lane-work';
import type { Call } from './ports';

export interface ClaimOrder extends DeliveryRef {
  /** Sends before its time, unless the row has been claimed again since it had this many claims. */
  hurry_after_claims?: number;
}

/** The row, unless it is gone; and the call, if the row was due and may go. */
export type Claim = (order: ClaimOrder) => Promise<{ row?: Delivery; call?: Call }>;

const CLAIMS_IN_A_COMMIT = 512;
const NO_RELEASES = { direct: 0, quick: 0, unproven: 0, slow: 0 };

function isDue(row: Delivery, order: ClaimOrder, now: number): boolean {
  if (row.status !== 'pending' || row.stage === 'sending' || row.stage === 'blocked') return false;
  return row.next_attempt_at! <= now || order.hurry_after_claims === row.claim_count;
}

/** How a workflow claims its delivery. A row that is due but may not go is left in its endpoint's queue. */
export function createClaim(store: Store, freeUnits: () => number): Claim {
  async function claimAll(work: LaneWork, orders: ClaimOrder[]) {
    const rows = await work.read(orders);
    const admission = new Admission(store, work, new Allowance(freeUnits(), NO_RELEASES));
    await admission.readOrder(rows);
    const byId = new Map(rows.map((row) => [row.id, row]));
    for (const order of orders) {
      const row = byId.get(order.id);
      if (!row || !isDue(row, order, work.now)) continue;
      work.move(row, { next_attempt_at: Math.min(row.next_attempt_at!, work.now), has_workflow: 1 });
      work.move(row, queued(row));
      admission.claim(row);
    }
    const calls = new Map((await admission.finish()).calls.map((call) => [call.delivery.id, call]));
    return orders.map(({ id }) => {
      const call = calls.get(id);
      // Two runs of one workflow may ask in the same commit.
      calls.delete(id);
      return { row: byId.get(id), call };
    });
  }

  return sharingCommits(
    store.db,
    (tx, orders: ClaimOrder[]) => {
      const endpointIds = orders.map((order) => order.endpoint_id);
      return onLanes(store, tx, endpointIds, (work) => claimAll(work, orders));
    },
    { maxWeight: CLAIMS_IN_A_COMMIT },
  );
}
