import type { Delivery } from '../../domain/delivery/delivery';
import { waitingFor } from '../../domain/endpoint/queue';
import type { DeliveryFacts } from '../../domain/verdict/facts';
import { acknowledgedAttempts, laterReplays, withContent } from '../../store/queries/deliveries/arrivals';
import { readQueues } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';

const idsOf = (rows: Delivery[]) => rows.map(({ id }) => id);

async function readRules({ db, catalogs }: Store, rows: Delivery[]) {
  const versions = [...new Set(rows.map((row) => row.policy_version))];
  return new Map(await Promise.all(versions.map(async (it) => [it, await catalogs.rulesOfVersion(db, it)] as const)));
}

/**
 * Reads what the verdicts of these deliveries follow from, in a fixed number of queries. It leaves out any whose
 * endpoint has been removed meanwhile, as when its tenant is being deleted.
 */
export async function readDeliveryFacts(store: Store, rows: Delivery[]): Promise<DeliveryFacts[]> {
  const { db } = store;
  const undelivered = idsOf(rows.filter(({ status }) => status !== 'delivered'));
  const [views, rules, acknowledged, replays, unerased] = await Promise.all([
    readQueues(store, db, [...new Set(rows.map((row) => row.endpoint_id))]),
    readRules(store, rows),
    acknowledgedAttempts(db, undelivered),
    laterReplays(db, undelivered),
    withContent(db, idsOf(rows)),
  ]);
  const now = store.clock.now();

  return rows.flatMap((delivery) => {
    const view = views.get(delivery.endpoint_id);
    if (!view) return [];
    const { endpoint, queue, policy } = view;
    const replay = replays.get(delivery.id);
    return {
      delivery,
      endpoint,
      endpointRules: policy.rules,
      rules: rules.get(delivery.policy_version)!,
      waitingFor: waitingFor(delivery, queue, endpoint, now),
      endpointTriedAt: queue.circuit?.next_probe_at ?? queue.hold?.until ?? null,
      acknowledgedAt: delivery.status === 'delivered' ? delivery.ended_at : (acknowledged.get(delivery.id) ?? null),
      replay: replay ? { id: replay.id, arrivedAt: replay.ended_at } : null,
      isErased: !unerased.has(delivery.id),
      now,
    };
  });
}
