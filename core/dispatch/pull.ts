// A poll's turn: it claims rows from the head of a pulled endpoint's queue, as the dispatcher does for other endpoints.
import { headOfQueue } from '../store/queries/deliveries/deliveries';
import type { QueueView } from '../store/queries/endpoints/queues';
import { Admission } from './admission';
import { Capacity } from './capacity';
import type { QueueWork } from './queue-work';
import type { Call } from './released';
import { ROWS_IN_A_TURN } from './turns';

/** A page holds this many bytes of messages at most, unless its one message is larger. */
export const MAX_PAGE_BYTES = 4 * 1024 * 1024;

export interface ClaimedPage {
  calls: Call[];
  /** Whether any row left the queue, claimed or not. If so, the rows behind it may now be able to go. */
  hasMoved: boolean;
}

/** A fetched delivery holds no socket and no memory here, so only its endpoint's limits apply. */
const unlimited = () => new Capacity({ openCalls: Infinity, workflowStarts: 0 }, 0);

/** Claims a page for each of `limits`, which are those of one endpoint's polls in the order of their arrival. */
export async function claimPages(work: QueueWork, { endpoint }: QueueView, limits: number[]): Promise<ClaimedPage[]> {
  const wanted = Math.min(
    limits.reduce((sum, limit) => sum + limit),
    endpoint.settings.max_in_flight,
  );
  // Rows that must wait for an earlier one leave the queue too, and fill no page.
  const toRead = endpoint.settings.ordered ? Math.max(wanted, ROWS_IN_A_TURN) : wanted;
  const rows = await work.withRules(await headOfQueue(work.tx, endpoint.id, toRead));
  const admission = new Admission(work, unlimited());
  await admission.readOrder(rows);

  const { calls } = admission.released;
  let next = 0;
  const pages = limits.map((limit) => {
    let bytes = 0;
    for (let row = rows[next]; row && calls.length < limit; row = rows[++next]) {
      if (calls.length > 0 && bytes + row.data_length > MAX_PAGE_BYTES) break;
      if (!admission.pull(row)) break;
      if (row.stage === 'sending') bytes += row.data_length;
    }
    return calls.splice(0);
  });
  return pages.map((page) => ({ calls: page, hasMoved: next > 0 }));
}
