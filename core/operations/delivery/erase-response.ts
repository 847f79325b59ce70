import type { Actor } from '../../domain/actor';
import { replaceResponseBody } from '../../store/queries/deliveries/attempts';
import type { Store } from '../../store/store';
import { deliveryFor } from '../accounts/access';
import { change } from '../change';

/** What the log shows in place of the body. Programs written for Svix look for this word. */
const ERASED_BODY = 'EXPUNGED';

/** Erases the body of the response to one attempt, for a receiver that has put something sensitive in it. */
export async function eraseResponse(store: Store, actor: Actor, deliveryId: string, claim: number): Promise<void> {
  const { tenant_id } = await deliveryFor(store, actor, deliveryId);
  await change(store, actor, 'delivery.response_erased', async (tx) => {
    replaceResponseBody(tx, deliveryId, claim, ERASED_BODY);
    return { result: undefined, target_id: deliveryId, tenant_id };
  });
}
