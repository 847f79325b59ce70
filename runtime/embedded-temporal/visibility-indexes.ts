// The indexes of `executions_visibility`, the table in which Temporal lists and counts workflows. Hookline replaces
// those that Temporal makes, for two reasons:
//
// - There are some sixty, most on columns that stay empty here, and keeping them up is nearly half of the server's work.
// - The server has one connection to its file, so every workflow waits while a list or a count runs. With Temporal's
//   indexes each count parses the JSON of every row, which takes seconds. These let it read an index alone.
//
// A search that they do not cover still works, by reading the table.
import type Database from 'libsql';

/** Raise it after a change below, and existing files are reindexed at their next start. */
export const INDEXES_VERSION = 1;

/** Temporal adds a condition on both to every query. The second is computed from a row's JSON. */
const SCOPE = 'namespace_id, TemporalNamespaceDivision';
/** The order of every list, spelt as in Temporal's queries but reversed: an index that grows at its end is more compact. */
const ORDER = "COALESCE(close_time, '9999-12-31 23:59:59+00:00'), start_time, run_id DESC";
/** The other built-in attributes that Hookline's workflows have, and that the UI can filter by. */
const FILTERED = [
  'workflow_type_name',
  'task_queue',
  'workflow_id',
  'parent_workflow_id',
  'execution_time',
  'execution_duration',
  'history_length',
  'history_size_bytes',
  'state_transition_count',
];

/** Temporal picks a column at random for each search attribute, and names it in the namespace's Protobuf record. */
function searchAttributeColumns(database: Database.Database, namespace: string): string[] {
  const row = database.prepare('SELECT data FROM namespaces WHERE name = ?').get([namespace]) as { data: ArrayBuffer };
  return (
    Buffer.from(row.data)
      .toString('latin1')
      .match(/Keyword\d\d/g) ?? []
  );
}

export function replaceIndexes(database: Database.Database, namespace: string): void {
  const existing = "SELECT name FROM pragma_index_list('executions_visibility') WHERE origin = 'c'";
  for (const { name } of database.prepare(existing).all() as { name: string }[]) database.exec(`DROP INDEX ${name}`);

  const attributes = searchAttributeColumns(database, namespace);
  const indexes = {
    by_time: [ORDER, 'status', ...FILTERED, ...attributes],
    by_status: ['status', ORDER, ...FILTERED, ...attributes],
    by_workflow_id: ['workflow_id', ORDER],
    ...Object.fromEntries(
      attributes.map((column) => [
        `by_${column}`,
        [column, ORDER, 'status', ...attributes.filter((other) => other !== column)],
      ]),
    ),
  };
  for (const [name, columns] of Object.entries(indexes)) {
    database.exec(`CREATE INDEX ${name} ON executions_visibility (${SCOPE}, ${columns.join(', ')})`);
  }
}
