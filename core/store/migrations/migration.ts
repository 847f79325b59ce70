import { byDialect, type Sql } from '../sql';

/**
 * One step from a format of the store to the next, in SQL that both databases take. Times are `bigint` epoch
 * milliseconds, flags are `bigint` 0 or 1, and structures are JSON in `text`.
 */
export interface Migration {
  /** The tables that it creates, or renames others to. A backup copies these. */
  newTables: string[];
  statements(now: number): Sql[];
}

/** The type of a text column that sorts by its bytes, whatever the database's locale. */
export const SORTED_TEXT = byDialect({ sqlite: 'text', postgres: 'text collate "C"' });
