import { cancelOnSignal } from '../core/operations/delivery/delivery-actions';
import type { Sender, SendRequest } from '../core/operations/delivery/send';
import type { Store } from '../core/operations/ports';

export function deliveryActivities({ store, sender }: { store: Store; sender: Sender }) {
  return {
    /** It heeds no cancellation: a call that has begun is finished and recorded. */
    send: (request: SendRequest) => sender.send(request),
    cancel: (deliveryId: string) => cancelOnSignal(store, deliveryId),
  };
}

export type DeliveryActivities = ReturnType<typeof deliveryActivities>;
