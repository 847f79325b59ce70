/** Splits items, in their order, into runs whose sizes add up to at most `maxSize`. A larger item is a run of its own. */
export function chunksOf<Item>(items: Item[], sizeOf: (item: Item) => number, maxSize: number): Item[][] {
  const chunks: Item[][] = [];
  let room = -Infinity;
  for (const item of items) {
    const size = sizeOf(item);
    if (size > room) {
      chunks.push([]);
      room = maxSize;
    }
    chunks.at(-1)!.push(item);
    room -= size;
  }
  return chunks;
}
