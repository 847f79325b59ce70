// Every way in which a query steers the planner is in this file. Most queries need neither.
//
// SQLite keeps no statistics here, and PostgreSQL's lag behind the data: a tenant, endpoint or backlog that is newer than
// the last ANALYZE is taken to have one row. A planner that has two usable indexes may then read all of a tenant's rows
// in search of one. test/store/index-choice.test.js shows each case, and fails once a planner no longer needs the help.
import { allOf, byDialect, type Condition, isOneOf, perDialect, raw, type Sql, sql } from './sql';

/** A text column, for a condition that must only filter the rows found through another column's index. */
export const unindexed = (column: string) => byDialect({ sqlite: `+${column}`, postgres: `${column} || ''` });

/** `column = value` as such a filter, or no condition when there is no value. */
export function filteredBy(column: string, value: string | null | undefined): Condition {
  return value !== undefined && value !== null && sql`${unindexed(column)} = ${value}`;
}

/**
 * `column = value`, for the first column of the index that a list must read in order; order by that column too. Given a
 * plain `=`, PostgreSQL drops the column from the order, and may read the whole table, newest first, to find old rows.
 */
export function leading(column: string, value: string | null | undefined) {
  if (value === null || value === undefined) return { condition: allOf(), order: (): Sql => sql`` };
  return {
    condition: sql`${raw(column)} ${perDialect({ sqlite: sql`= ${value}`, postgres: isOneOf([value]) })}`,
    order: (direction = sql`desc`) => sql`${raw(column)} ${direction},`,
  };
}

/**
 * `endpoint_id` as the indexes of an event's deliveries hold it. On PostgreSQL that is an expression which no other index
 * has, so a lookup by event and endpoint can never read all of the endpoint's deliveries instead.
 */
export const endpointWithinEvent = (column: string) => byDialect({ sqlite: column, postgres: `(${column} || '')` });
