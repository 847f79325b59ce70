const { Pool } = require('pg');
const { OUTBOX_SQL } = require('../../dist/cli/relay/outbox-sql');

/** An application's side of the relay: a pool on the database at `url`, in which it creates the outbox table. */
async function openOutbox(url) {
  const pool = new Pool({ connectionString: url, max: 4, allowExitOnIdle: true }).on('error', () => {});
  await pool.query(OUTBOX_SQL);

  /** Inserts events in their order, in one statement. `on` may be a client with an open transaction. */
  function insert(events, on = pool) {
    const columns = 'tenant_id, type, data, id, occurred_at, contains_pii, ordering_key, tags';
    const query = `insert into hookline_outbox (${columns})
      select ${columns} from json_populate_recordset(null::hookline_outbox, $1)`;
    return on.query(query, [typeof events === 'string' ? events : JSON.stringify(events)]);
  }

  const isDrained = async () =>
    (await pool.query('select from hookline_outbox where refused_at is null limit 1')).rowCount === 0;
  return { url, pool, insert, isDrained };
}

module.exports = { openOutbox };
