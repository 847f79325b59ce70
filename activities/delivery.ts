import { cancelIfPending } from '../core/operations/delivery/pending-delivery';
import type { Store } from '../core/operations/ports';
import type { Sender, SendOrder } from '../core/operations/delivery/send';

export function deliveryActivities({ store, sender }: { store: Store; sender: Sender }) {
  return {
    /** It heeds no cancellation: a call that has begun is finished and recorded. */
    send: (order: SendOrder) => sender.send(order),
    cancel: (delivery: SendOrder) => cancelIfPending(store, delivery),
  };
}

export type DeliveryActivities = ReturnType<typeof deliveryActivities>;
