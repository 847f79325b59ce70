/**
 * The planner settings of every transaction. Each query here is written for an index, but statistics lag behind a queue:
 * a backlog or a tenant that is newer than the last ANALYZE is taken to have one row, and a plan that is cheap for one row
 * then reads them all. test/store/index-choice.test.js shows each case, and fails once PostgreSQL no longer needs them.
 */
export const PLANNER_SETTINGS = [
  // The first 50 rows of a new backlog of 20,000: 51 rows read, against all of them.
  'enable_sort = off',
  // 64 events by id, in a table of 60,000 that has not been analyzed yet: 64 lookups, against a scan of the table.
  'enable_seqscan = off',
  // A prepared update, planned while its table is small: a lookup for each row, against reading the table as it grows.
  'enable_hashjoin = off',
  // Those above add a huge cost to a plan that needs such a step anyway, which would have it compiled each time.
  'jit = off',
];
