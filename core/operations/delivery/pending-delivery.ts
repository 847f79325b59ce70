import type { QueueWork } from '../../dispatch/queue-work';
import { type Delivery, ended } from '../../domain/delivery/delivery';

/** A call that is open counts toward the endpoint's limits, and holds up its ordering key, until it is recorded. */
export function cancel(work: QueueWork, row: Delivery): void {
  const { stage, deadline_at } = row;
  work.interrupt(row, { ...ended('cancelled', work.now), ...(stage === 'sending' && { stage, deadline_at }) });
}
