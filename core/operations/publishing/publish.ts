import { sharingCommits } from '../../store/batched';
import type { Transaction } from '../../store/database';
import { type FanOutRef, insertFanOuts } from '../../store/queries/events/fan-outs';
import type { Store } from '../../store/store';
import { divide, type Planned, ROWS_IN_A_COMMIT, writeDeliveries, writePutOff } from './fan-out';
import { Intake, type NewEvent, type Receipt } from './intake';
import type { Launcher } from '../../dispatch/released';

/** Stores all of the events or none, and resolves once they are on disk. */
export type Publish = (events: NewEvent[]) => Promise<Receipt[]>;

/** A commit takes about this many events, a large one counting for several. */
const COMMIT_WEIGHT = 500;
const weightOf = (events: NewEvent[]) => events.reduce((sum, { data }) => sum + 1 + data.length / 16_384, 0);
/** However full a commit is, each publisher gets this many rows in it. */
const LEAST_ROOM = 10;

/** Concurrent publishes share a commit, in which one that is refused leaves the others alone. */
export function createPublish({ store, launcher }: { store: Store; launcher: () => Launcher | null }): Publish {
  async function commit(tx: Transaction, submissions: NewEvent[][]) {
    const intake = await Intake.lock(store, tx, submissions.flat());
    const toWrite: Planned[] = [];
    const answers = submissions.map((events) => {
      try {
        const { receipts, planned } = intake.accept(events);
        const { now, later } = divide(planned, Math.max(LEAST_ROOM, ROWS_IN_A_COMMIT - toWrite.length));
        for (const delivery of now) toWrite.push(delivery);
        insertFanOuts(tx, later);
        return { receipts, putOff: later.map(({ id, tenant_id }) => ({ id, tenant_id })) };
      } catch (error) {
        return error as Error;
      }
    });
    const released = await writeDeliveries(store, tx, toWrite, launcher()?.capacity());
    intake.save(tx);
    return () => {
      if (released) launcher()!.launch(released);
      return answers;
    };
  }

  const share = sharingCommits<NewEvent[], { receipts: Receipt[]; putOff: FanOutRef[] }>(store.db, commit, {
    maxWeight: COMMIT_WEIGHT,
    weightOf,
  });
  let writingPutOff = Promise.resolve();

  return async function publish(events) {
    const { receipts, putOff } = await share(events);
    // One list at a time over all publishers, so that other commits get in between. If the store fails now, the events
    // are accepted all the same, and a worker writes their rows.
    for (const list of putOff)
      await (writingPutOff = writingPutOff.then(() => writePutOff(store, list)).catch(() => {}));
    return receipts;
  };
}
