const CALLS_AT_ONCE = 16;

/** Gives the results in the items' order. After a failure it starts no more, and throws once the others have ended. */
export async function inParallel<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
  atOnce = CALLS_AT_ONCE,
): Promise<Result[]> {
  const results: Result[] = [];
  const failures: unknown[] = [];
  let next = 0;
  async function worker(): Promise<void> {
    while (next < items.length && failures.length === 0) {
      const at = next++;
      results[at] = await work(items[at]!);
    }
  }
  await Promise.all(Array.from({ length: atOnce }, () => worker().catch((error) => failures.push(error))));
  if (failures.length > 0) throw failures[0];
  return results;
}
