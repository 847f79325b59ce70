const Database = require('libsql');

/** Adds `count` completed deliveries to the lists of a stopped server's file, one a tenth of a second. They have no histories. */
function addClosedWorkflows(file, count) {
  const database = new Database(file);
  const { id, data } = database
    .prepare("SELECT lower(hex(id)) AS id, data FROM namespaces WHERE name = 'default'")
    .get();
  const namespaceId = id.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  const columnOf = (name) => new RegExp(`(Keyword\\d\\d)..${name}`, 's').exec(Buffer.from(data).toString('latin1'))[1];
  const time = `strftime('%Y-%m-%d %H:%M:%S+00:00', unixepoch() - (${count} - n) / 10, 'unixepoch')`;
  database.exec(`
    PRAGMA synchronous = off; PRAGMA cache_size = -500000;
    WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${count})
    INSERT INTO executions_visibility (namespace_id, run_id, start_time, execution_time, close_time, workflow_id,
      workflow_type_name, status, history_length, encoding, task_queue, search_attributes)
    SELECT '${namespaceId}', printf('00000000-0000-7000-8000-%012d', n), ${time}, ${time}, ${time},
      printf('delivery-dlv_%026d', n), 'delivery', 2, 6, 'Proto3', 'hookline-deliveries',
      json_object('${columnOf('TenantId')}', 'tenant-' || (n % 10), '${columnOf('EndpointId')}', printf('ep_%026d', n % 100),
        '${columnOf('EventId')}', printf('evt_%026d', n), '${columnOf('EventType')}', 'invoice.paid')
    FROM numbers;
    PRAGMA wal_checkpoint(TRUNCATE);`);
  database.close();
}

module.exports = { addClosedWorkflows };
