// Makes a store refuse to grow, as on a full disk, while it still answers reads. Both give a function that makes room.
const { execFileSync } = require('node:child_process');
const { Client } = require('pg');

/** The kernel fails every write of this one process to a file. It needs Linux's `prlimit`. */
function fillSqlite(service) {
  const limitTo = (bytes) => void execFileSync('prlimit', [`--pid=${service.pid()}`, `--fsize=${bytes}:`]);
  limitTo(0);
  return () => limitTo('unlimited');
}

async function runOn(databaseUrl, script) {
  const client = new Client(databaseUrl);
  await client.connect();
  await client.query(script).finally(() => client.end());
}

const setFull = (databaseUrl, isFull) =>
  runOn(
    databaseUrl,
    `create or replace function refuse_if_full() returns trigger language plpgsql as $$ begin
      if ${isFull} then raise disk_full using message = 'could not extend file: No space left on device'; end if;
      return null;
    end $$`,
  );

/** Triggers fail every insert and update with PostgreSQL's own error for a full disk. */
async function fillPostgres(databaseUrl) {
  await setFull(databaseUrl, true);
  // One table a transaction, or this could deadlock with Hookline.
  await runOn(
    databaseUrl,
    `do $$ declare name text; begin
      for name in select tablename from pg_tables where schemaname = 'public' loop
        execute format(
          'create or replace trigger full_disk before insert or update on %I execute function refuse_if_full()', name);
        commit;
      end loop;
    end $$`,
  );
  return () => setFull(databaseUrl, false);
}

module.exports = { fillPostgres, fillSqlite };
