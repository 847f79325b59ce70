import { raw, sql } from '../sql';

export interface PageRequest {
  limit: number;
  /** The key of the last row of the page before. */
  after?: string | undefined;
}

export interface Page<Row> {
  rows: Row[];
  /** Null on the last page. */
  last: string | null;
}

/** Newest first, for a table whose ids sort by time. */
export const olderThanCursor = ({ after }: PageRequest, column = 'id') =>
  after !== undefined && sql`${raw(column)} < ${after}`;

/** One row more than the page holds, by which `pageOf` knows that another page follows. */
export const limitOf = ({ limit }: PageRequest) => sql`limit ${limit + 1}`;

export function pageOf<Row>(rows: Row[], { limit }: PageRequest, keyOf: (row: Row) => string): Page<Row> {
  return { rows: rows.slice(0, limit), last: rows.length > limit ? keyOf(rows[limit - 1]!) : null };
}

export const byId = (row: { id: string }) => row.id;

/** Reads the key of a page that is ordered by a number and then a name. */
export function splitKey(key: string): [number, string] {
  const [number, ...name] = key.split(' ');
  return [Number.isSafeInteger(Number(number)) ? Number(number) : 0, name.join(' ')];
}
