const fs = require('node:fs');
const path = require('node:path');
const { Client } = require('pg');

/** Every byte in the data folder: the SQLite store, its journal, and Temporal's histories. */
function dataFolderText({ dataDir }) {
  return fs
    .readdirSync(dataDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name), 'latin1'))
    .join('\n');
}

/** Every row of a PostgreSQL store. */
async function postgresText({ settings }) {
  const client = new Client(settings.DATABASE_URL);
  await client.connect();
  const { rows } = await client
    .query(`select schema_to_xml(current_schema(), true, false, '') as text`)
    .finally(() => client.end());
  return rows[0].text;
}

/** What somebody who held a copy of the service's disks could read. */
async function storedText(service) {
  return dataFolderText(service) + (service.settings.DATABASE_URL ? await postgresText(service) : '');
}

module.exports = { storedText };
