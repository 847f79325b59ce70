import { first, type Reader } from '../database';
import { type Sql, sql, unionAll } from '../sql';

/** How many rows these `from` clauses give together. It stops at `most`, so its cost is bounded. */
export async function countUpTo(reader: Reader, fromClauses: Sql[], most: number): Promise<number> {
  const rows = unionAll(fromClauses.map((from) => sql`select 1 as one ${from} limit ${most}`));
  return (await first<{ count: number }>(reader, sql`select count(*) as count from (${rows} limit ${most}) found`))!
    .count;
}
