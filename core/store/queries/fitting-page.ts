import type { Reader } from '../database';
import { raw, type Sql, sql } from '../sql';
import type { PageRequest } from './page';

/** A page of large rows ends with the row that takes it to this size. */
export const PAGE_BYTES = 1024 * 1024;

/** How many rows of these sizes go on one page. */
export function countThatFits(sizes: number[]): number {
  let count = 0;
  for (let bytes = 0; count < sizes.length && bytes < PAGE_BYTES; count++) bytes += sizes[count]!;
  return count;
}

/** Lowers the page's limit to the rows that fit, without reading them. `source` is the list's query from `from` on. */
export async function fittingPage(reader: Reader, page: PageRequest, largeColumns: string[], source: Sql) {
  const size = raw(largeColumns.map((column) => `coalesce(octet_length(${column}), 0)`).join(' + '));
  const rows = await reader.all<{ bytes: number }>(sql`select ${size} as bytes ${source} limit ${page.limit}`);
  return { ...page, limit: countThatFits(rows.map((row) => row.bytes)) || page.limit };
}
