const Database = require('libsql');

const SCHEMA = `
  pragma journal_mode = wal;
  pragma synchronous = full;
  create table events (id text primary key, tenant_id text, type text, body text, created_at integer);
  create index events_of_tenant on events (tenant_id, id);
  create table deliveries (id text primary key, event_id text, tenant_id text, status text, created_at integer);
  create index deliveries_of_tenant on deliveries (tenant_id, id);
  create index deliveries_of_event on deliveries (event_id);
  create index deliveries_pending on deliveries (tenant_id, created_at) where status = 'pending';
  create table attempts (
    delivery_id text, number integer, status integer, duration_ms integer, headers text,
    primary key (delivery_id, number)
  )`;

/** A baseline's store. The writes of one turn of the event loop share a synced commit, and resolve after it. */
function openLog(file) {
  const db = new Database(file);
  db.exec(SCHEMA);
  const insertEvent = db.prepare('insert into events values (?, ?, ?, ?, ?)');
  const insertDelivery = db.prepare("insert into deliveries values (?, ?, ?, 'pending', ?)");
  const insertAttempt = db.prepare('insert into attempts values (?, 1, ?, ?, ?)');
  const endDelivery = db.prepare("update deliveries set status = 'ended' where id = ?");
  const selectBody = db.prepare(
    'select events.tenant_id, body from deliveries join events on events.id = event_id where deliveries.id = ?',
  );

  const waiting = [];
  const runWaiting = db.transaction(() => waiting.splice(0).forEach((write) => write()));
  let nextCommit;

  function commit(write) {
    if (waiting.push(write) === 1) nextCommit = new Promise((resolve) => setImmediate(() => resolve(runWaiting())));
    return nextCommit;
  }

  return {
    read: (deliveryId) => selectBody.get(deliveryId),
    addEvent: ({ id, deliveryId, tenant_id, type, body }) =>
      commit(() => {
        insertEvent.run(id, tenant_id, type, body, Date.now());
        insertDelivery.run(deliveryId, id, tenant_id, Date.now());
      }),
    addAttempt: (deliveryId, status, durationMs, headers) =>
      commit(() => {
        insertAttempt.run(deliveryId, status, durationMs, JSON.stringify(headers));
        endDelivery.run(deliveryId);
      }),
  };
}

module.exports = { openLog };
