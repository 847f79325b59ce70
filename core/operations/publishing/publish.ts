import type { Launcher } from '../../dispatch/released';
import type { Subscription } from '../../domain/endpoint/endpoint';
import { Problem } from '../../domain/problem';
import { sharingCommits } from '../../store/batched';
import type { Transaction } from '../../store/database';
import type { Store } from '../../store/store';
import { Division, type PutOff, writeDeliveries, writeOldestPutOff } from './fan-out';
import { createFiltering } from './filtering';
import { Intake, type Submission } from './intake';
import type { NewEvent, Outcome, Receipt } from './new-event';
import { type Checked, createSchemaChecks } from './schema-checks';

/** Both functions resolve once the events are on disk. */
export interface Publish {
  /** Stores all of the events, or throws the Problem of the first bad one and stores none. */
  (events: NewEvent[]): Promise<Receipt[]>;
  /** Stores the good events, and gives a Problem in the place of each bad one. */
  each(events: NewEvent[]): Promise<Outcome[]>;
}

type EndpointsOf = (tenantId: string) => Subscription[] | undefined;
type Accepted = { outcomes: Outcome[]; putOff: PutOff };
/** Nothing was stored, as the filters or schemas that were applied are out of date. These are the current ones. */
type OutOfDate = { endpointsOf: EndpointsOf; schemas: Checked['schemas'] | undefined };

/** A commit takes about this many events, a large one counting for several. */
const COMMIT_WEIGHT = 500;
const weightOf = ({ events }: Submission) => events.reduce((sum, { data }) => sum + 1 + data.length / 16_384, 0);

/** Concurrent publishes share a commit, in which one that is refused leaves the others alone. */
export function createPublish({ store, launcher }: { store: Store; launcher: () => Launcher | null }): Publish {
  async function commit(tx: Transaction, submissions: Submission[]) {
    const intake = await Intake.lock(
      store,
      tx,
      submissions.flatMap(({ events }) => events),
    );
    const division = await Division.begin(tx, intake.tenantsWithOrderedEndpoints());
    const results = submissions.map((submission): Accepted | OutOfDate | Problem => {
      if (!intake.isUpToDate(submission))
        return { endpointsOf: (id) => intake.endpointsOf(id), schemas: intake.schemas };
      try {
        const { outcomes, planned } = intake.accept(submission);
        return { outcomes, putOff: division.add(planned) };
      } catch (error) {
        if (error instanceof Problem) return error;
        throw error;
      }
    });
    const released = await writeDeliveries(store, tx, division.now, launcher()?.capacity());
    intake.save(tx);
    return () => {
      if (released) launcher()!.launch(released);
      return results;
    };
  }

  const share = sharingCommits<Submission, Accepted | OutOfDate>(store.db, commit, {
    maxWeight: COMMIT_WEIGHT,
    weightOf,
  });
  const applyFilters = createFiltering();
  const checkSchemas = createSchemaChecks();

  /** Filters and schemas are first applied as this process last read them, which saves a query unless they have changed. */
  async function submit(events: NewEvent[], isAtomic: boolean, current?: OutOfDate): Promise<Accepted> {
    const checked = await checkSchemas(events, current?.schemas ?? store.catalogs.lastSchemas());
    const filtered = await applyFilters(
      events,
      current?.endpointsOf ?? ((id) => store.endpoints.lastSubscriptionsOf(id)),
    );
    const result = await share({ events, isAtomic, filtered, checked, isFresh: current !== undefined });
    return 'outcomes' in result ? result : submit(events, isAtomic, result);
  }

  let writing = Promise.resolve(0);

  /** One commit at a time over all publishers, so that other commits get in between. */
  async function writePutOff(putOff: PutOff): Promise<void> {
    for (const [tenantId, lastSeq] of putOff) {
      // If the store fails now, the events are accepted all the same, and a worker writes their rows.
      const writeNext = () => (writing = writing.then(() => writeOldestPutOff(store, tenantId)).catch(() => Infinity));
      while ((await writeNext()) <= lastSeq);
    }
  }

  async function publish(events: NewEvent[], isAtomic: boolean): Promise<Outcome[]> {
    const { outcomes, putOff } = await submit(events, isAtomic);
    await writePutOff(putOff);
    return outcomes;
  }

  return Object.assign((events: NewEvent[]) => publish(events, true) as Promise<Receipt[]>, {
    each: (events: NewEvent[]) => publish(events, false),
  });
}
