interface BatchOptions<Item> {
  /** A batch stops growing at this weight. */
  maxWeight: number;
  weightOf?: (item: Item) => number;
}

/**
 * Makes one call of `run` serve every item that arrived while the last one ran. `run` answers for each item in
 * order; an Error in the answers fails that item alone.
 */
export function batched<Item, Result>(
  run: (items: Item[]) => Promise<(Result | Error)[]>,
  { maxWeight, weightOf = () => 1 }: BatchOptions<Item>,
): (item: Item) => Promise<Result> {
  const waiting: { item: Item; resolve: (result: Result) => void; reject: (error: unknown) => void }[] = [];
  let busy = false;

  async function runNext(): Promise<void> {
    let size = 0;
    for (let weight = 0; size < waiting.length && weight < maxWeight; size++) weight += weightOf(waiting[size]!.item);
    const batch = waiting.splice(0, size);
    try {
      const results = await run(batch.map(({ item }) => item));
      results.forEach((result, at) =>
        result instanceof Error ? batch[at]!.reject(result) : batch[at]!.resolve(result),
      );
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
    busy = waiting.length > 0;
    if (busy) setImmediate(runNext);
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (!busy) setImmediate(runNext);
      busy = true;
    });
}
