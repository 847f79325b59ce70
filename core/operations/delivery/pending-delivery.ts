import { AHEAD_OF_BACKLOG, type Delivery, ended } from '../../domain/delivery/delivery';
import { notFound, Problem } from '../../domain/problem';
import type { DeliveryRef } from '../../store/queries/deliveries/deliveries';
import type { Store } from '../../store/store';
import { type QueueWork, withDeliveries } from '../../dispatch/queue-work';

type Change = (work: QueueWork, row: Delivery) => void;

/** A call that is open keeps its place at the endpoint, and in its order, until it is recorded. */
export const cancel: Change = (work, row) => {
  const { stage, due_at } = row;
  work.interrupt(row, { ...ended('cancelled', work.now), ...(stage === 'sending' && { stage, due_at }) });
};

/** Puts the row at the head of its queue, so the limits still hold. One that is on its way out already is left alone. */
export const retryNow: Change = (work, row) => {
  if (row.stage === 'sending' || row.stage === 'starting' || row.stage === 'blocked') return;
  work.move(row, {
    stage: 'queued',
    due_at: AHEAD_OF_BACKLOG,
    next_attempt_at: Math.min(row.next_attempt_at!, work.now),
  });
};

/** Throws a Problem unless the delivery is pending. */
export function changePending(store: Store, delivery: DeliveryRef, change: Change): Promise<Delivery> {
  return withDeliveries(store, [delivery], (work, [row]) => {
    if (!row) throw notFound('delivery', delivery.id);
    if (row.status !== 'pending') {
      throw new Problem(
        'delivery_not_pending',
        `The delivery has ended (${row.status}). A replay sends its event again.`,
      );
    }
    change(work, row);
    return row;
  });
}

export function cancelIfPending(store: Store, delivery: DeliveryRef): Promise<void> {
  return withDeliveries(store, [delivery], (work, [row]) => {
    if (row?.status === 'pending') cancel(work, row);
  });
}
