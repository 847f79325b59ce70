import type { Subscription } from '../../domain/endpoint/endpoint';
import { acceptanceTime, type Event, nextSeq } from '../../domain/event/event';
import { newId } from '../../domain/ids';
import { tenantNotFound } from '../../domain/principal';
import { Problem } from '../../domain/problem';
import type { Transaction } from '../../store/database';
import { lockTenantHeads, TENANT_SEQUENCES, type TenantHead } from '../../store/queries/accounts/tenants';
import type { Catalog } from '../../store/queries/events/catalog';
import { insertEvents } from '../../store/queries/events/events';
import type { Store } from '../../store/store';
import { EventNames } from './event-names';
import type { Planned } from './fan-out';
import { byTenant, type Filtered, hasFilter, isSubscribed, passesFilter } from './filtering';
import type { NewEvent, Outcome, Receipt } from './new-event';
import { findRepeats, outcomeOfRepeat } from './repeats';
import type { Checked } from './schema-checks';

/** One publisher's events. */
export interface Submission {
  events: NewEvent[];
  /** One event at fault refuses them all. */
  isAtomic: boolean;
  filtered: Filtered;
  checked: Checked;
  /** The filters and schemas were read during this publish. A later change counts as made after it, so it cannot stall. */
  isFresh: boolean;
}

interface Tenant {
  head: TenantHead;
  subscriptions: Subscription[];
  /** The events whose ids are already stored. */
  repeats: Map<NewEvent, Outcome>;
  names: EventNames;
  /** By id, the events that this commit has accepted. */
  accepted: Map<string, { event: Event; receipt: Receipt }>;
}

/** Decides, under their tenants' locks, which events one commit accepts and which endpoints each one matches. */
export class Intake {
  private readonly accepted: Event[] = [];

  private constructor(
    private readonly tenants: Map<string, Tenant>,
    /** Undefined when none of the tenants exists. */
    readonly schemas: Catalog['schemas'] | undefined,
    private readonly now: number,
  ) {}

  static async lock(store: Store, tx: Transaction, events: NewEvent[]): Promise<Intake> {
    const eventsOf = byTenant(events);
    const heads = await lockTenantHeads(tx, [...eventsOf.keys()]);
    const catalog = heads[0] && (await store.catalogs.current(tx, heads[0].catalog_revision));
    const tenants = heads.map(async (head): Promise<[string, Tenant]> => {
      const its = eventsOf.get(head.id)!;
      const subscriptions = await store.endpoints.subscriptionsOf(tx, head);
      const repeats = await findRepeats(tx, head.id, its);
      const names = await EventNames.read(tx, head.id, its, store.clock.now());
      return [head.id, { head, subscriptions, repeats, names, accepted: new Map() }];
    });
    return new Intake(new Map(await Promise.all(tenants)), catalog?.schemas, store.clock.now());
  }

  /** The tenant's endpoints, as they are under its lock. */
  endpointsOf(tenantId: string): Subscription[] | undefined {
    return this.tenants.get(tenantId)?.subscriptions;
  }

  tenantsWithOrderedEndpoints(): string[] {
    const tenants = [...this.tenants.values()];
    return tenants.filter((it) => it.subscriptions.some((to) => to.settings.ordered)).map(({ head }) => head.id);
  }

  /** False when the events must be filtered and checked again, as a filter or a schema that concerns them has changed. */
  isUpToDate({ events, filtered, checked, isFresh }: Submission): boolean {
    const hasSameFilters = ({ tenant_id }: NewEvent) => {
      const endpoints = this.endpointsOf(tenant_id);
      return filtered.applied.get(tenant_id) === endpoints || !endpoints?.some(hasFilter);
    };
    const hasSameSchema = ({ type }: NewEvent) => !this.schemas || this.schemas.get(type) === checked.schemas.get(type);
    return isFresh || events.every((event) => hasSameFilters(event) && hasSameSchema(event));
  }

  /** Throws a Problem, having accepted none of the events, when the submission is refused as a whole. */
  accept({ events, isAtomic, filtered, checked }: Submission): { outcomes: Outcome[]; planned: Planned[] } {
    const firstOfOurs = this.accepted.length;
    const planned: Planned[] = [];
    try {
      const outcomes = events.map((event) => {
        const outcome =
          this.earlierOutcome(event) ?? checked.violations.get(event) ?? this.add(event, filtered, planned);
        if (isAtomic && outcome instanceof Problem) throw outcome;
        return outcome;
      });
      return { outcomes, planned };
    } catch (error) {
      for (const event of this.accepted.splice(firstOfOurs)) {
        const { accepted, names } = this.tenants.get(event.tenant_id)!;
        accepted.delete(event.id);
        names.remove(event);
      }
      throw error;
    }
  }

  save(tx: Transaction): void {
    const heads = [...this.tenants.values()].map((tenant) => tenant.head);
    insertEvents(tx, this.accepted);
    tx.update(TENANT_SEQUENCES, heads);
  }

  /** Undefined for a new event of a tenant that exists. */
  private earlierOutcome(given: NewEvent): Outcome | undefined {
    const tenant = this.tenants.get(given.tenant_id);
    if (!tenant) return tenantNotFound(given.tenant_id, `${given.fieldPrefix}tenant_id`);
    const inThisCommit = given.id === undefined ? undefined : tenant.accepted.get(given.id);
    if (inThisCommit) return outcomeOfRepeat(given, inThisCommit.event, inThisCommit.receipt);
    return tenant.repeats.get(given) ?? tenant.names.outcomeOf(given);
  }

  private add(given: NewEvent, filtered: Filtered, planned: Planned[]): Receipt {
    const { head, subscriptions, accepted, names } = this.tenants.get(given.tenant_id)!;
    head.last_seq = nextSeq(head.last_seq, this.now);
    const created_at = acceptanceTime(head.last_seq, this.now);
    const event: Event = {
      tenant_id: head.id,
      seq: head.last_seq,
      id: given.id ?? given.generatedId ?? newId('evt', this.now),
      type: given.type,
      created_at,
      occurred_at: given.occurred_at ?? created_at,
      contains_pii: given.contains_pii ? 1 : 0,
      ordering_key: given.ordering_key ?? null,
      traceparent: given.traceparent ?? null,
      tracestate: given.tracestate ?? null,
      tags: given.tags?.length ? JSON.stringify(given.tags) : null,
      uid: given.uid ?? null,
      request_key: given.request_key ?? null,
      raw_media_type: given.raw_media_type ?? null,
      data: given.data,
    };
    const receipt: Receipt = { id: event.id, deliveries: [] };
    if (given.generatedId) receipt.event = event;
    for (const to of subscriptions) {
      const matches = given.only_endpoint_id
        ? to.id === given.only_endpoint_id
        : isSubscribed(to, given) && passesFilter(filtered, to, given);
      if (!matches) continue;
      const id = newId('dlv', this.now);
      planned.push({ id, event, to });
      receipt.deliveries.push({ id, endpoint_id: to.id });
    }
    accepted.set(event.id, { event, receipt });
    names.add(event);
    this.accepted.push(event);
    return receipt;
  }
}
