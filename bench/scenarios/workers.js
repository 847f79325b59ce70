const { Client } = require('pg');
const { startCluster } = require('../../test/support/cluster');
const { startPostgres } = require('../../test/support/postgres');
const { asHookline } = require('../senders');
const { openWarmTraffic } = require('../traffic');

/** What each delivery costs on PostgreSQL with one worker and with four, beside one API process. */
module.exports = async function* workers(sized) {
  const postgres = await startPostgres({ durable: true, settings: { shared_preload_libraries: 'pg_stat_statements' } });
  const count = sized(10_000);
  for (const workerCount of [1, 4]) {
    const DATABASE_URL = await postgres.createDatabase();
    const cluster = await startCluster({ workers: workerCount, env: { DATABASE_URL } });
    const traffic = await openWarmTraffic(await asHookline(cluster), 'direct', sized);
    // Each worker compiles its own code.
    await traffic.burst(count);
    const client = new Client(DATABASE_URL);
    await client.connect();
    await client.query('create extension pg_stat_statements; select pg_stat_statements_reset()');
    const { delivered, cpuMs } = await traffic.burst(count);
    const { rows } = await client.query('select sum(calls) as statements from pg_stat_statements');
    yield {
      Workers: workerCount,
      'Delivered/s': delivered,
      'Statements each': rows[0].statements / count,
      'CPU ms each': cpuMs.sender + cpuMs.database,
    };
    await Promise.all([client.end(), cluster.stop()]);
  }
};
