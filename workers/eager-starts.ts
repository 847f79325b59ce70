// To start a delivery eagerly, the SDK takes a lock and then waits for this thread to give it a slot. This thread takes
// the same lock to create a worker or to shut one down, so doing both at once would freeze the process for good.

const starts = new Set<Promise<unknown>>();
const changes = new Set<Promise<unknown>>();

function track<Result>(set: Set<Promise<unknown>>, work: Promise<Result>): Promise<Result> {
  const tracked = work.finally(() => set.delete(tracked));
  set.add(tracked);
  return tracked;
}

/** Runs a start once no worker is being changed. */
export async function startingEagerly<Result>(start: () => Promise<Result>): Promise<Result> {
  while (changes.size > 0) await Promise.allSettled(changes);
  return track(starts, start());
}

/** Creates or shuts down a worker once the starts that are under way have ended, and holds back any others. */
export function changingWorkers<Result>(change: () => Result | Promise<Result>): Promise<Result> {
  return track(changes, Promise.allSettled(starts).then(change));
}
