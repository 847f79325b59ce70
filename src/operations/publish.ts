import { hash } from 'node:crypto';
import { tenantNotFound } from '../domain/caller';
import { type Delivery, newDelivery } from '../domain/delivery';
import { subscribesTo } from '../domain/endpoint';
import { type Event, nextSeq } from '../domain/event';
import { newId } from '../domain/ids';
import { Problem } from '../domain/problem';
import { sharingCommits } from '../store/batched';
import type { Catalog } from '../store/catalog';
import type { Transaction } from '../store/database';
import { deliveriesOfEvent } from '../store/deliveries';
import type { FilteredSubscription } from '../store/endpoint-cache';
import { eventKey, EVENTS, findEventHeads } from '../store/events';
import type { Store } from '../store/store';
import { lockTenantHeads, TENANT_SEQUENCES, type TenantHead } from '../store/tenants';
import { Admission } from './admission';
import { LaneWork } from './lane-work';
import type { Handover } from './ports';

export interface NewEvent {
  tenant_id: string;
  id?: string | undefined;
  type: string;
  /** The publisher's own text, which is what is stored and sent. */
  data: string;
  /** The same, parsed: for filters and schemas. */
  value: unknown;
  occurred_at?: number | undefined;
  contains_pii?: boolean | undefined;
  ordering_key?: string | undefined;
  traceparent?: string | undefined;
  /** Goes before a field's name in a refusal, as `events[3].` does. */
  fieldPrefix: string;
}

export interface Receipt {
  id: string;
  deliveries: { id: string; endpoint_id: string }[];
}

/** Stores all of the events or none, and resolves once they are on disk. */
export type Publish = (events: NewEvent[]) => Promise<Receipt[]>;

interface Tenant extends TenantHead {
  subscriptions: FilteredSubscription[];
  /** The events that publishers have named in this commit, and that exist. */
  named: Map<string, { fingerprint: string | null; receipt: Receipt }>;
}

interface Accepted {
  event: Event;
  endpointIds: string[];
  receipt: Receipt;
}

/** Nothing else runs while one publisher's events are checked. */
const CHECKING_LIMIT_MS = 3000;
/** A commit takes about this many events, a large one counting for several. */
const COMMIT_WEIGHT = 500;
const weightOf = (events: NewEvent[]) => events.reduce((sum, { data }) => sum + 1 + data.length / 16_384, 0);

function fingerprintOf({ type, occurred_at, contains_pii, ordering_key, data }: NewEvent): string {
  return hash('sha256', JSON.stringify([type, occurred_at, !!contains_pii, ordering_key]) + data, 'base64url');
}

async function readNamed(tx: Transaction, tenantId: string, events: NewEvent[]): Promise<Tenant['named']> {
  const ids = events.flatMap(({ id, tenant_id }) => (id && tenant_id === tenantId ? id : []));
  const heads = ids.length > 0 ? await findEventHeads(tx, tenantId, ids) : [];
  const entries = heads.map(async ({ id, fingerprint }) => {
    const originals = (await deliveriesOfEvent(tx, tenantId, id)).filter((delivery) => delivery.replay_of === null);
    const deliveries = originals.map((delivery) => ({ id: delivery.id, endpoint_id: delivery.endpoint_id }));
    return [id, { fingerprint, receipt: { id, deliveries } }] as const;
  });
  return new Map(await Promise.all(entries));
}

/** Concurrent publishes share a commit, in which one that is refused leaves the others alone. */
export function createPublish({ store, handover }: { store: Store; handover: () => Handover | null }): Publish {
  /** Decides one publisher's events. Throws a Problem, having accepted none, if any is at fault. */
  function accept(
    events: NewEvent[],
    tenants: Map<string, Tenant>,
    catalog: Catalog | null,
    into: Accepted[],
  ): Receipt[] {
    const now = Date.now();
    const firstOfOurs = into.length;
    try {
      return events.map((given) => {
        const { type, value, fieldPrefix } = given;
        const tenant = tenants.get(given.tenant_id);
        if (!tenant) throw tenantNotFound(given.tenant_id, `${fieldPrefix}tenant_id`);
        const fingerprint = given.id ? fingerprintOf(given) : null;
        const earlier = given.id && tenant.named.get(given.id);
        if (earlier && earlier.fingerprint === fingerprint) return earlier.receipt;
        if (earlier) {
          throw new Problem('idempotency_conflict', `Another event has the id "${given.id}".`, `${fieldPrefix}id`);
        }
        store.catalogs.checkFor(catalog!, type)?.(value, `${fieldPrefix}data`);
        if (Date.now() - now > CHECKING_LIMIT_MS) {
          throw new Problem(
            'too_large',
            'Checking these events against schemas and filters takes too long. Publish fewer at once.',
            'events',
          );
        }

        const event: Event = {
          tenant_id: tenant.id,
          seq: (tenant.last_seq = nextSeq(tenant.last_seq, now)),
          id: given.id ?? newId('evt'),
          type,
          occurred_at: given.occurred_at ?? now,
          contains_pii: given.contains_pii ? 1 : 0,
          ordering_key: given.ordering_key ?? null,
          traceparent: given.traceparent ?? null,
          fingerprint,
          data: given.data,
        };
        const endpointIds = tenant.subscriptions
          .filter((it) => subscribesTo(it, type, !!given.contains_pii) && (it.accepts?.(value) ?? true))
          .map((it) => it.id);
        const receipt = { id: event.id, deliveries: [] };
        if (given.id) tenant.named.set(given.id, { fingerprint, receipt });
        into.push({ event, endpointIds, receipt });
        return receipt;
      });
    } catch (error) {
      for (const { event } of into.splice(firstOfOurs)) tenants.get(event.tenant_id)!.named.delete(event.id);
      throw error;
    }
  }

  /** A delivery whose endpoint has no queue is claimed in this very commit, when this process can send it. */
  async function fanOut(tx: Transaction, accepted: Accepted[]) {
    const work = await LaneWork.lock(
      store,
      tx,
      accepted.flatMap((it) => it.endpointIds),
    );
    const allowance = handover()?.allowance();
    const admission = allowance && new Admission(store, work, allowance);
    for (const { event, endpointIds, receipt } of accepted) {
      for (const endpointId of endpointIds) {
        const { lane, endpoint, policy } = work.views.get(endpointId)!;
        const delivery: Delivery = newDelivery(event, endpointId, policy, work.now);
        if (endpoint.settings.ordered) delivery.ordering_key = event.ordering_key ?? '';
        work.add(delivery);
        receipt.deliveries.push({ id: delivery.id, endpoint_id: endpointId });
        if (lane.queued === 1 && delivery.ordering_key === null) admission?.release(delivery);
      }
    }
    const released = await admission?.finish(
      new Map(accepted.map(({ event }) => [eventKey(event.tenant_id, event.seq), event])),
    );
    await work.save();
    return released;
  }

  async function commit(tx: Transaction, submissions: NewEvent[][]) {
    const events = submissions.flat();
    const heads = await lockTenantHeads(tx, [...new Set(events.map((event) => event.tenant_id))]);
    const catalog = heads[0] ? await store.catalogs.current(tx, heads[0].catalog_revision) : null;
    const loading = heads.map(async (head): Promise<[string, Tenant]> => {
      const [subscriptions, named] = await Promise.all([
        store.endpoints.subscriptionsOf(tx, head),
        readNamed(tx, head.id, events),
      ]);
      return [head.id, { ...head, subscriptions, named }];
    });
    const tenants = new Map(await Promise.all(loading));

    const accepted: Accepted[] = [];
    const answers = submissions.map((submission) => {
      try {
        return accept(submission, tenants, catalog, accepted);
      } catch (error) {
        return error as Error;
      }
    });
    const released = await fanOut(tx, accepted);
    tx.insert(
      EVENTS,
      accepted.map(({ event }) => event),
    );
    tx.update(TENANT_SEQUENCES, [...tenants.values()]);
    return () => {
      if (released) handover()!.launch(released);
      return answers;
    };
  }

  return sharingCommits<NewEvent[], Receipt[]>(store.db, commit, { maxWeight: COMMIT_WEIGHT, weightOf });
}
