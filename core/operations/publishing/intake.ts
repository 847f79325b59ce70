import { hash } from 'node:crypto';
import { tenantNotFound } from '../../domain/principal';
import { matchesTags, subscribesTo } from '../../domain/endpoint/endpoint';
import { type Event, nextSeq } from '../../domain/event/event';
import { type DataCheck, passingTogether } from '../../domain/event/schema';
import { newId } from '../../domain/ids';
import { Problem } from '../../domain/problem';
import type { Transaction } from '../../store/database';
import { deliveriesOfEvent } from '../../store/queries/deliveries/deliveries';
import type { FilteredSubscription } from '../../store/endpoint-cache';
import { findEventHeads, insertEvents } from '../../store/queries/events/events';
import { promisedTo } from '../../store/queries/events/fan-outs';
import type { Store } from '../../store/store';
import { lockTenantHeads, TENANT_SEQUENCES, type TenantHead } from '../../store/queries/accounts/tenants';
import type { Planned } from './fan-out';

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
  /** Distinct. */
  tags?: string[] | undefined;
  /** Goes before a field's name in a refusal, as `events[3].` does. */
  fieldPrefix: string;
}

export interface Receipt {
  id: string;
  deliveries: { id: string; endpoint_id: string }[];
}

interface Tenant {
  head: TenantHead;
  subscriptions: FilteredSubscription[];
  /** The events that publishers have named in this commit, and that exist. */
  named: Map<string, { fingerprint: string | null; receipt: Receipt }>;
}

/** Nothing else runs while one publisher's events are checked. */
const CHECKING_LIMIT_MS = 3000;

/** Tags count in any order, and only when there are some, so that events stored before tags existed still match. */
function fingerprintOf({ type, occurred_at, contains_pii, ordering_key, tags = [], data }: NewEvent): string {
  const fields = [type, occurred_at, !!contains_pii, ordering_key, ...tags.toSorted()];
  return hash('sha256', JSON.stringify(fields) + data, 'base64url');
}

async function readNamed(tx: Transaction, tenantId: string, ids: string[]): Promise<Tenant['named']> {
  const heads = await findEventHeads(tx, tenantId, ids);
  const named: Tenant['named'] = new Map(
    heads.map(({ id, fingerprint }) => [id, { fingerprint, receipt: { id, deliveries: [] } }]),
  );
  if (named.size === 0) return named;
  const [promised, ...lists] = await Promise.all([
    promisedTo(tx, tenantId),
    ...heads.map(({ id }) => deliveriesOfEvent(tx, tenantId, id)),
  ]);
  const written = lists
    .flat()
    .flatMap((row) => (row.replay_of ? [] : [[row.id, row.endpoint_id, row.event_id] as const]));
  for (const [id, endpoint_id, eventId] of [...written, ...promised].toSorted(([a], [b]) => (a < b ? -1 : 1))) {
    named.get(eventId)?.receipt.deliveries.push({ id, endpoint_id });
  }
  return named;
}

/** Decides, under their tenants' locks, which events one commit accepts and which endpoints each one matches. */
export class Intake {
  private readonly accepted: Event[] = [];

  private constructor(
    private readonly tenants: Map<string, Tenant>,
    /** The check that an event still needs. */
    private readonly checkOf: (event: NewEvent) => DataCheck | null,
  ) {}

  static async lock(store: Store, tx: Transaction, events: NewEvent[]): Promise<Intake> {
    const idsByTenant = new Map<string, string[]>();
    for (const { tenant_id, id } of events) {
      if (!idsByTenant.has(tenant_id)) idsByTenant.set(tenant_id, []);
      if (id) idsByTenant.get(tenant_id)!.push(id);
    }
    const heads = await lockTenantHeads(tx, [...idsByTenant.keys()]);
    const catalog = heads[0] && (await store.catalogs.current(tx, heads[0].catalog_revision));
    const tenants = heads.map(async (head): Promise<[string, Tenant]> => {
      const ids = idsByTenant.get(head.id)!;
      const subscriptions = await store.endpoints.subscriptionsOf(tx, head);
      return [head.id, { head, subscriptions, named: ids.length > 0 ? await readNamed(tx, head.id, ids) : new Map() }];
    });
    const byId = new Map(await Promise.all(tenants));
    const checkOf = ({ type }: NewEvent) => (catalog ? store.catalogs.checkFor(catalog, type) : null);
    const passed = catalog?.schemas.size ? passingTogether(events, checkOf) : null;
    return new Intake(byId, (event) => (passed?.has(event) ? null : checkOf(event)));
  }

  /** One publisher's events. Throws a Problem, having accepted none, if any is at fault. */
  accept(events: NewEvent[]): { receipts: Receipt[]; planned: Planned[] } {
    const now = Date.now();
    const firstOfOurs = this.accepted.length;
    const planned: Planned[] = [];
    try {
      const receipts = events.map((event, at) => {
        if (at > 0 && Date.now() - now > CHECKING_LIMIT_MS) {
          const detail = 'Checking these events against schemas and filters takes too long. Publish fewer at once.';
          throw new Problem('too_large', detail, 'events');
        }
        return this.acceptOne(event, planned, now);
      });
      return { receipts, planned };
    } catch (error) {
      for (const { tenant_id, id } of this.accepted.splice(firstOfOurs)) this.tenants.get(tenant_id)!.named.delete(id);
      throw error;
    }
  }

  save(tx: Transaction): void {
    const heads = [...this.tenants.values()].map((tenant) => tenant.head);
    insertEvents(tx, this.accepted);
    tx.update(TENANT_SEQUENCES, heads);
  }

  private acceptOne(given: NewEvent, planned: Planned[], now: number): Receipt {
    const { type, value, tags = [], fieldPrefix } = given;
    const tenant = this.tenants.get(given.tenant_id);
    if (!tenant) throw tenantNotFound(given.tenant_id, `${fieldPrefix}tenant_id`);
    const fingerprint = given.id ? fingerprintOf(given) : null;
    const earlier = given.id && tenant.named.get(given.id);
    if (earlier && earlier.fingerprint === fingerprint) return earlier.receipt;
    if (earlier)
      throw new Problem('idempotency_conflict', `Another event has the id "${given.id}".`, `${fieldPrefix}id`);
    this.checkOf(given)?.(value, `${fieldPrefix}data`);

    const { head } = tenant;
    const event: Event = {
      tenant_id: head.id,
      seq: (head.last_seq = nextSeq(head.last_seq, now)),
      id: given.id ?? newId('evt'),
      type,
      occurred_at: given.occurred_at ?? now,
      contains_pii: given.contains_pii ? 1 : 0,
      ordering_key: given.ordering_key ?? null,
      traceparent: given.traceparent ?? null,
      fingerprint,
      tags: tags.length > 0 ? JSON.stringify(tags) : null,
      data: given.data,
    };
    const receipt: Receipt = { id: event.id, deliveries: [] };
    for (const to of tenant.subscriptions) {
      if (!subscribesTo(to, type, !!given.contains_pii) || !matchesTags(to, tags)) continue;
      if (to.accepts?.(value) === false) continue;
      const id = newId('dlv');
      planned.push({ id, event, to });
      receipt.deliveries.push({ id, endpoint_id: to.id });
    }
    if (given.id) tenant.named.set(given.id, { fingerprint, receipt });
    this.accepted.push(event);
    return receipt;
  }
}
