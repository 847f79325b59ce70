// Fills a store with a few statements, where publishing would take minutes. The filters' values are laid out to be hard:
// large sets that do not overlap, rare values among the oldest rows, and a backlog among the newest.
const { findTable } = require('../dist/core/store/backup/tables');
const { raw } = require('../dist/core/store/sql');

/** One event every 100 ms. */
const STEP_MS = 100;
const RARE_EVENTS = 20;
/** The share of deliveries that are held for a paused endpoint. */
const HELD = 0.05;

const DIALECTS = {
  sqlite: {
    numbers: (count) =>
      `(with recursive up (n) as (select 0 union all select n + 1 from up where n + 1 < ${count}) select n from up)`,
    hex: (value, digits) => `printf('%0${digits}x', ${value})`,
    tags: 'json_each(e.tags) tag',
  },
  postgres: {
    numbers: (count) => `(select generate_series(0::bigint, ${count} - 1) as n)`,
    hex: (value, digits) => `lpad(to_hex(${value}), ${digits}, '0')`,
    tags: 'json_array_elements_text(e.tags::json) tag (value)',
  },
};

/** Copies the table's first row once for each row of `source`, with these columns replaced by SQL expressions. */
async function copyRow(tx, table, source, replaced) {
  const columns = Object.keys((await findTable(tx, table)).columns);
  const values = columns.map((column) => replaced[column] ?? `model.${column}`);
  tx.run(raw(`create temporary table model as select * from ${table} limit 1`));
  tx.run(raw(`insert into ${table} (${columns}) select ${values} from ${source} cross join model`));
  tx.run(raw('drop table model'));
}

/**
 * Adds `deliveries` rows to a store that holds one delivered event. `endpoints` has the ids of `invoices`, `orders` and
 * `users`, two each, and of `held`. Of five events, two are invoices and two orders of the tenant `big`, and one is a
 * user of `other`. Each has a tag of its own and its customer's, and every invoice has the tag `region:eu`.
 */
async function fillStore(db, { deliveries, endpoints }) {
  const { numbers, hex, tags } = DIALECTS[db.dialect];
  const held = Math.round(deliveries * HELD);
  const sent = Math.round((deliveries - held) / 2);
  const startMs = Date.now() - (sent + held) * STEP_MS - 1000;
  const byKind = (invoice, order, user, ofHeld) =>
    `case when n >= ${sent} then ${ofHeld} when n % 5 < 2 then ${invoice} when n % 5 < 4 then ${order} else ${user} end`;
  const ms = `(${startMs} + n * ${STEP_MS})`;
  const event = {
    tenant_id: byKind(`'big'`, `'big'`, `'other'`, `'held'`),
    seq: `${ms} * 1000`,
    created_at: ms,
    id: `'evt_' || ${hex(ms, 12)} || ${hex('n', 20)}`,
    type: `case when n < ${RARE_EVENTS} then 'load.rare' else ${byKind(`'invoice.paid'`, `'order.made'`, `'user.made'`, `'user.made'`)} end`,
    tags: `'["object:' || n || '","customer:' || (n % 499) || ${byKind(`'","region:eu"]'`, `'"]'`, `'"]'`, `'"]'`)}`,
  };
  const either = ([first, second]) => `case copy when 0 then '${first}' else '${second}' end`;
  const ifFailing = (order, user, otherwise) =>
    `case when n < ${sent} and copy = 1 and n % 5 = 3 then ${order}
      when n < ${sent} and copy = 1 and n % 10 = 4 then ${user} else ${otherwise} end`;
  const ifHeld = (value, otherwise) => `case when n >= ${sent} then ${value} else ${otherwise} end`;
  const rows = sent * 2 + held;
  const copies = `(select case when n < ${sent * 2} then n / 2 else n - ${sent} end as n, n % 2 as copy from ${numbers(rows)} every) pairs`;

  await db.transaction(async (tx) => {
    await copyRow(tx, 'events', `${numbers(sent + held)} every`, event);
    tx.run(
      raw(`
        insert into event_tags select tag.value, e.seq, e.tenant_id, e.type, e.id from events e, ${tags}
        where e.tenant_id <> 'default' order by 1, 2`),
    );
    await copyRow(tx, 'deliveries', copies, {
      id: `'dlv_' || ${hex(ms, 12)} || ${hex('copy', 20)}`,
      tenant_id: event.tenant_id,
      endpoint_id: byKind(
        either(endpoints.invoices),
        either(endpoints.orders),
        either(endpoints.users),
        `'${endpoints.held}'`,
      ),
      event_seq: event.seq,
      event_id: event.id,
      event_type: event.type,
      status: ifFailing(`'dead'`, `'exhausted'`, ifHeld(`'pending'`, `'delivered'`)),
      error_class: ifFailing(`'http_5xx'`, `'timeout'`, 'null'),
      stage: ifHeld(`'queued'`, 'null'),
      due_at: ifHeld(ms, 'null'),
      ended_at: ifHeld('null', ms),
    });
    tx.run(raw(`update endpoint_queues set queued = ${held} where endpoint_id = '${endpoints.held}'`));
  });
  return { startMs, endMs: startMs + (sent + held) * STEP_MS };
}

module.exports = { fillStore };
