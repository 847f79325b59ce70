import { Allowance } from './allowance';
import type { Delivery } from '../domain/delivery/delivery';
import { byTurnClass } from '../domain/endpoint/queue';
import { sharingCommits } from '../store/batched';
import type { DeliveryRef } from '../store/queries/deliveries/deliveries';
import type { Store } from '../store/store';
import { Admission } from './admission';
import { type QueueWork, onQueues } from './queue-work';
import type { Call } from './released';

export interface ClaimOrder extends DeliveryRef {
  /** Sends before its time, unless the row has been claimed again since it had this many claims. */
  hurry_after_claims?: number;
}

export interface Claimed {
  /** Unless it is gone. */
  row?: Delivery;
  /** If the row was due and may go. */
  call?: Call;
  /** If its workflow was started ahead of a limit that is still reached: when to ask again, at the latest. */
  tooEarlyUntil?: number | null;
}

type PatientOrder = ClaimOrder & { waitsUntil: number };
export type Claim = (order: PatientOrder) => Promise<Claimed>;

const CLAIMS_IN_A_COMMIT = 512;
const NO_RELEASES = byTurnClass(() => 0);

function isDue(row: Delivery, order: ClaimOrder, now: number): boolean {
  if (row.status !== 'pending' || row.stage === 'sending' || row.stage === 'blocked') return false;
  return row.next_attempt_at! <= now || order.hurry_after_claims === row.claim_count;
}

/** How a workflow claims its delivery. */
export function createClaim(store: Store, freeUnits: () => number): Claim {
  async function claimAll(work: QueueWork, orders: PatientOrder[]) {
    const rows = await work.read(orders);
    const admission = new Admission(store, work, new Allowance(freeUnits(), NO_RELEASES));
    await admission.readOrder(rows);
    const byId = new Map(rows.map((row) => [row.id, row]));
    const tooEarly = new Map<string, number | null>();
    for (const order of orders) {
      const row = byId.get(order.id);
      if (!row || !isDue(row, order, work.now)) continue;
      work.move(row, { next_attempt_at: Math.min(row.next_attempt_at!, work.now), has_workflow: 1 });
      tooEarly.set(row.id, admission.claim(row, order.waitsUntil));
    }
    const calls = new Map((await admission.finish()).calls.map((call) => [call.delivery.id, call]));
    return orders.map(({ id }) => {
      const call = calls.get(id);
      // Two runs of one workflow may ask in the same commit.
      calls.delete(id);
      return { row: byId.get(id), call, tooEarlyUntil: tooEarly.get(id) };
    });
  }

  return sharingCommits(
    store.db,
    (tx, orders: PatientOrder[]) => {
      const endpointIds = orders.map((order) => order.endpoint_id);
      return onQueues(store, tx, endpointIds, (work) => claimAll(work, orders));
    },
    { maxWeight: CLAIMS_IN_A_COMMIT },
  );
}
