import { unindexed } from '../index-choice';
import { anyOf, raw, sql } from '../sql';

/** A column of event types is within these patterns. */
export function withinScopes(column: string, scopes: string[] | undefined) {
  if (!scopes || scopes.includes('*')) return null;
  const matches = scopes.map((pattern) =>
    pattern.endsWith('*')
      ? sql`substr(${raw(column)}, 1, length(${pattern}) - 1) = ${pattern.slice(0, -1)}`
      : sql`${unindexed(column)} = ${pattern}`,
  );
  return anyOf(...matches);
}
