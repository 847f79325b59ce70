import type { Subscription } from '../../domain/endpoint/endpoint';
import { acceptanceTime, type Event, nextSeq } from '../../domain/event/event';
import { checkData, checkTogether, type EventSchema } from '../../domain/event/schema/compile';
import { cpuTimeMs } from '../../domain/event/schema/time-limit';
import { newId } from '../../domain/ids';
import { tenantNotFound } from '../../domain/principal';
import { Problem } from '../../domain/problem';
import type { Transaction } from '../../store/database';
import { lockTenantHeads, TENANT_SEQUENCES, type TenantHead } from '../../store/queries/accounts/tenants';
import { insertEvents } from '../../store/queries/events/events';
import type { Store } from '../../store/store';
import { EventNames } from './event-names';
import type { Planned } from './fan-out';
import { byTenant, type Filtered, hasFilter, isSubscribed, passesFilter } from './filtering';
import type { NewEvent, Outcome, Receipt } from './new-event';
import { findRepeats, outcomeOfRepeat } from './repeats';

/** One publisher's events. */
export interface Submission {
  events: NewEvent[];
  /** One event at fault refuses them all. */
  isAtomic: boolean;
  filtered: Filtered;
  /** The filters were read during this publish. A later change of them counts as made after it, so it cannot stall. */
  areFiltersFresh: boolean;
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

/** Nothing else runs while one publisher's events are checked against schemas that are too slow to check together. */
const CHECKING_LIMIT_MS = 3000;

const dataField = ({ fieldPrefix }: NewEvent) => `${fieldPrefix}data`;

/** Decides, under their tenants' locks, which events one commit accepts and which endpoints each one matches. */
export class Intake {
  private readonly accepted: Event[] = [];
  private readonly checked: Map<NewEvent, Problem | null>;

  private constructor(
    private readonly tenants: Map<string, Tenant>,
    /** The new events whose type has a schema. */
    private readonly schemas: Map<NewEvent, EventSchema>,
    private readonly now: number,
  ) {
    this.checked = checkTogether([...schemas.keys()], (event) =>
      schemas.get(event)!.violationOf(event, dataField(event)),
    );
  }

  static async lock(store: Store, tx: Transaction, events: NewEvent[]): Promise<Intake> {
    const eventsOf = byTenant(events);
    const heads = await lockTenantHeads(tx, [...eventsOf.keys()]);
    const catalog = heads[0] && (await store.catalogs.current(tx, heads[0].catalog_revision));
    const schemas = new Map<NewEvent, EventSchema>();
    const tenants = heads.map(async (head): Promise<[string, Tenant]> => {
      const its = eventsOf.get(head.id)!;
      const subscriptions = await store.endpoints.subscriptionsOf(tx, head);
      const repeats = await findRepeats(tx, head.id, its);
      const names = await EventNames.read(tx, head.id, its, store.clock.now());
      for (const event of its) {
        const schema = repeats.has(event) ? undefined : catalog!.schemas.get(event.type);
        if (schema !== undefined) schemas.set(event, store.catalogs.compiled(schema));
      }
      return [head.id, { head, subscriptions, repeats, names, accepted: new Map() }];
    });
    return new Intake(new Map(await Promise.all(tenants)), schemas, store.clock.now());
  }

  /** The tenant's endpoints, as they are under its lock. */
  endpointsOf(tenantId: string): Subscription[] | undefined {
    return this.tenants.get(tenantId)?.subscriptions;
  }

  tenantsWithOrderedEndpoints(): string[] {
    const tenants = [...this.tenants.values()];
    return tenants.filter((it) => it.subscriptions.some((to) => to.settings.ordered)).map(({ head }) => head.id);
  }

  /** False when filters must be applied again, as a tenant that has some has changed its endpoints. */
  takesFilters({ events, filtered, areFiltersFresh }: Submission): boolean {
    const isCurrent = (tenantId: string) => {
      const endpoints = this.endpointsOf(tenantId);
      return filtered.applied.get(tenantId) === endpoints || !endpoints?.some(hasFilter);
    };
    return areFiltersFresh || [...new Set(events.map((event) => event.tenant_id))].every(isCurrent);
  }

  /** Throws a Problem, having accepted none of the events, when the submission is refused as a whole. */
  accept({ events, isAtomic, filtered }: Submission): { outcomes: Outcome[]; planned: Planned[] } {
    const firstOfOurs = this.accepted.length;
    const planned: Planned[] = [];
    const check = this.newChecker();
    try {
      const outcomes = events.map((event) => {
        const outcome = this.earlierOutcome(event) ?? check(event) ?? this.add(event, filtered, planned);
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

  /** Gives the function that tells how an event of one submission breaks its schema. */
  private newChecker(): (event: NewEvent) => Problem | null {
    let deadline: number | undefined;
    return (event) => {
      const schema = this.schemas.get(event);
      if (!schema || this.checked.has(event)) return this.checked.get(event) ?? null;
      deadline ??= cpuTimeMs() + CHECKING_LIMIT_MS;
      if (cpuTimeMs() <= deadline) return checkData(schema, event, dataField(event));
      const detail = 'Checking these events against their schemas takes too long. Publish fewer at once.';
      throw new Problem('too_large', detail, 'events');
    };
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
