import type { z } from 'zod';
import type { Principal } from '../../../core/domain/principal';
import { withheldFrom } from '../../../core/operations/accounts/access';
import { readDeliveryFacts } from '../../../core/operations/delivery/delivery-facts';
import { attemptsOf } from '../../../core/store/queries/deliveries/attempts';
import type { DeliveryFilter } from '../../../core/store/queries/deliveries/delivery-filter';
import { listDeliveries } from '../../../core/store/queries/deliveries/delivery-log';
import type { PageRequest } from '../../../core/store/queries/page';
import type { Store } from '../../../core/store/store';
import { listed, listOf } from '../paging';
import { attemptsView, deliveryDetailSchema, deliverySchema, deliveryView } from './delivery-view';

const MOST_ATTEMPT_BYTES = 4 * 1024 * 1024;

export const deliveryPageSchema = listOf(
  deliverySchema.extend({ attempts: deliveryDetailSchema.shape.attempts.optional() }),
);

/** One page of the deliveries that the caller may see. With attempts it also ends by size, after one delivery at least. */
export async function deliveryPage(
  store: Store,
  principal: Principal,
  query: DeliveryFilter & { include_attempts?: boolean | undefined },
  request: PageRequest,
): Promise<z.input<typeof deliveryPageSchema>> {
  const { tenant_id, scopes } = principal;
  const { rows, last } = await listDeliveries(store.db, { ...query, tenant_id, scopes }, request);
  const page = { rows: await readDeliveryFacts(store, rows), last };
  if (!query.include_attempts) return listed(page, deliveryView);

  const events = page.rows.map(({ delivery }) => ({ type: delivery.event_type, contains_pii: delivery.contains_pii }));
  const isWithheld = await withheldFrom(store, principal, events);
  const views = [];
  let bytes = 0;
  for (const [at, facts] of page.rows.entries()) {
    const attempts = attemptsView(
      principal,
      facts,
      await attemptsOf(store.db, facts.delivery.id),
      isWithheld(events[at]!),
    );
    bytes += JSON.stringify(attempts).length;
    // Listing again with fewer rows gives the cursor that fits them.
    if (bytes > MOST_ATTEMPT_BYTES && at > 0) return deliveryPage(store, principal, query, { ...request, limit: at });
    views.push({ ...deliveryView(facts), attempts });
  }
  return listed({ rows: views, last }, (view) => view);
}
