const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { openDatabase, openStore } = require('../../dist/core/store/store');
const { createDatabase } = require('../support/postgres');

const DIALECTS = ['sqlite', 'postgres'];
const KEY = 'the key of the store under test, 32 characters or more';

/** Makes stores for one test file, and closes and deletes them after it. Call it at the top of the file. */
function useStores() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-store-'));
  const opened = [];
  let count = 0;
  afterAll(async () => {
    await Promise.all(opened.map((db) => db.close()));
    fs.rmSync(folder, { recursive: true, force: true });
  });

  const newPath = () => path.join(folder, String(count++));
  return {
    newPath,
    newLocation: async (dialect) =>
      dialect === 'sqlite' ? { sqlitePath: newPath() } : { databaseUrl: await createDatabase() },
    async database(location) {
      const db = await openDatabase(location);
      opened.push(db);
      return db;
    },
    async store(location, key = KEY) {
      const store = await openStore(location, key);
      opened.push(store.db);
      return store;
    },
  };
}

/** Commits the writes of a function that awaits nothing. */
const write = (db, work) => db.transaction(async (tx) => work(tx));

module.exports = { DIALECTS, KEY, useStores, write };
