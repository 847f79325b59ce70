import type { Pages } from '../../client';
import { type OutputOptions, printTable, remark, show } from './output';

export interface ListOptions extends OutputOptions {
  limit: number;
}

export const LARGEST_PAGE = 250;

/** Prints up to `limit` rows, and says so if there are more. `list` gets the size of page to ask for. */
export async function printList<Row>(
  options: ListOptions,
  things: string,
  list: (pageSize: number) => Pages<Row>,
  columns: Parameters<typeof printTable<Row>>[1],
): Promise<void> {
  const found = await list(Math.min(options.limit + 1, LARGEST_PAGE)).toArray(options.limit + 1);
  const rows = found.slice(0, options.limit);
  show(options, rows, () => (rows.length > 0 ? printTable(rows, columns) : remark(`No ${things}.`)));
  if (found.length > rows.length) remark(`There are more ${things}: raise --limit to see them.`);
}
