import type { Database, Transaction } from './database';

interface BatchOptions<Item> {
  /** A batch stops growing at this weight. */
  maxWeight: number;
  weightOf?: (item: Item) => number;
}

/** One answer for each item, in order. An Error fails that item alone. */
type Answers<Result> = (Result | Error)[];

/** `run` takes the items when it is ready for them, and may let the next batch begin before it has ended. */
function gather<Item, Result>(
  run: (take: () => Item[], letNextBegin: () => void) => Promise<Answers<Result>>,
  { maxWeight, weightOf = () => 1 }: BatchOptions<Item>,
): (item: Item) => Promise<Result> {
  let waiting: { item: Item; weight: number; resolve: (result: Result) => void; reject: (error: unknown) => void }[] =
    [];
  let busy = false;

  /** The oldest items, and any light ones behind them, which need not wait for a line of heavy ones. */
  function cut() {
    const batch: typeof waiting = [];
    let weight = 0;
    waiting = waiting.filter((entry) => {
      const isLight = entry.weight < (batch[0]?.weight ?? 0) / 100;
      if (weight >= maxWeight && !isLight) return true;
      batch.push(entry);
      weight += entry.weight;
      return false;
    });
    return batch;
  }

  async function runNext(): Promise<void> {
    let batch: typeof waiting | undefined;
    let isInTheWay = true;
    function letNextBegin(): void {
      if (!isInTheWay) return;
      isInTheWay = false;
      busy = waiting.length > 0;
      if (busy) setImmediate(runNext);
    }
    try {
      const answers = await run(() => (batch ??= cut()).map(({ item }) => item), letNextBegin);
      answers.forEach((answer, at) =>
        answer instanceof Error ? batch![at]!.reject(answer) : batch![at]!.resolve(answer),
      );
    } catch (error) {
      for (const { reject } of batch ?? cut()) reject(error);
    }
    letNextBegin();
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, weight: weightOf(item), resolve, reject });
      if (!busy) setImmediate(runNext);
      busy = true;
    });
}

/** Makes one call of `run` serve every item that arrived while the last one ran. */
export function batched<Item, Result>(run: (items: Item[]) => Promise<Answers<Result>>, options: BatchOptions<Item>) {
  return gather<Item, Result>((take) => run(take()), options);
}

/**
 * Makes one transaction serve every item that has arrived by the time that it begins. The next one stands ready while
 * this one syncs to disk. `work` may give a function, to be called once the commit is done, in place of the answers.
 */
export function sharingCommits<Item, Result>(
  db: Database,
  work: (tx: Transaction, items: Item[]) => Promise<Answers<Result> | (() => Answers<Result>)>,
  options: BatchOptions<Item>,
) {
  return gather<Item, Result>(async (take, letNextBegin) => {
    const done = await db.transaction((tx) => work(tx, take()).finally(letNextBegin));
    return typeof done === 'function' ? done() : done;
  }, options);
}
