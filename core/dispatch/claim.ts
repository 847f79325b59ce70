import { AHEAD_OF_BACKLOG, type Delivery, queued, RETRY_STAGES } from '../domain/delivery/delivery';
import { sharingCommits } from '../store/batched';
import type { DeliveryRef } from '../store/queries/deliveries/deliveries';
import type { Store } from '../store/store';
import { Admission } from './admission';
import type { Capacity } from './capacity';
import { onQueues, type QueueWork } from './queue-work';
import type { Call } from './released';

export interface ClaimRequest extends DeliveryRef {
  /** Somebody asked for a retry when the row had this many claims. It is made now, unless a call was made since. */
  retry_now_after_claims?: number | undefined;
}

/** `row` is missing if the delivery is gone, and `call` if it is not due or may not go. */
type Claimed = { row: Delivery | undefined; call: Call | undefined };

const CLAIMS_IN_A_COMMIT = 512;

/** Puts a waiting row at the head of its queue, so the limits still hold. A person's wish also ends a hold. */
export function retryNow(work: QueueWork, row: Delivery): void {
  if (row.stage !== 'queued' && !RETRY_STAGES.some((stage) => stage === row.stage)) return;
  const { queue } = work.viewOf(row);
  const next = { queued_at: AHEAD_OF_BACKLOG, next_attempt_at: Math.min(row.next_attempt_at!, work.now) };
  work.move(row, { ...next, ...queued(next) });
  queue.hold &&= { ...queue.hold, until: work.now };
}

/** Gives the function by which a workflow claims its delivery. A row that may not go is left in its queue. */
export function createClaim(store: Store, capacity: () => Capacity): (request: ClaimRequest) => Promise<Claimed> {
  async function claimAll(work: QueueWork, requests: ClaimRequest[]): Promise<Claimed[]> {
    const rows = new Map((await work.read(requests)).map((row) => [row.id, row]));
    const admission = new Admission(work, capacity());
    await admission.readOrder([...rows.values()]);

    return requests.map(({ id, retry_now_after_claims }) => {
      const row = rows.get(id);
      if (row?.status !== 'pending') return { row, call: undefined };
      const { stage } = row;
      const isWanted = retry_now_after_claims === row.claim_count;
      const isDue = stage === 'starting' || (stage === 'sleeping' && row.next_attempt_at! <= work.now);
      if (isDue) work.move(row, queued(row));
      else if (isWanted) retryNow(work, row);
      if (!(isDue || isWanted) || row.stage !== 'queued') return { row, call: undefined };
      // The dispatcher has already counted a row that it started against the limits, with all others that are starting.
      admission.claim(row, stage === 'starting' ? 0 : work.viewOf(row).queue.starting);
      return { row, call: admission.released.calls.pop() };
    });
  }

  return sharingCommits(
    store.db,
    (tx, requests: ClaimRequest[]) => {
      const endpointIds = requests.map((request) => request.endpoint_id);
      return onQueues(store, tx, endpointIds, (work) => claimAll(work, requests));
    },
    { maxWeight: CLAIMS_IN_A_COMMIT },
  );
}
