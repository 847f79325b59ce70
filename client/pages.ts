export interface Page<Item> {
  data: Item[];
  next_cursor: string | null;
}

/** A list of any length. `for await` gives each item, and fetches a page only when it is reached. */
export class Pages<Item> implements AsyncIterable<Item> {
  /** @param page Fetches one page: the first, or the one at a `next_cursor`. */
  constructor(readonly page: (cursor?: string) => Promise<Page<Item>>) {}

  async *[Symbol.asyncIterator](): AsyncGenerator<Item, void> {
    let cursor: string | undefined;
    do {
      const { data, next_cursor } = await this.page(cursor);
      yield* data;
      cursor = next_cursor ?? undefined;
    } while (cursor !== undefined);
  }

  /** The first `most` items, or all. */
  async toArray(most = Infinity): Promise<Item[]> {
    const items: Item[] = [];
    if (most < 1) return items;
    for await (const item of this) if (items.push(item) >= most) break;
    return items;
  }
}
