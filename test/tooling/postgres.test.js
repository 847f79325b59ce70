const { Client } = require('pg');
const { createDatabase, startPostgres } = require('../support/postgres');

async function query(url, text) {
  const client = new Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

test("databases on the run's server do not see each other", async () => {
  const [one, other] = await Promise.all([createDatabase(), createDatabase()]);
  await query(one, 'CREATE TABLE marks (mark int)');

  await expect(query(other, 'TABLE marks')).rejects.toThrow('does not exist');
});

test('a server that crashed refuses connections, and comes back with its commits', async () => {
  const server = await startPostgres();
  try {
    const url = await server.createDatabase();
    await query(url, 'CREATE TABLE marks AS SELECT 7 AS mark');

    await server.crash();
    await expect(query(url, 'TABLE marks')).rejects.toMatchObject({ code: 'ECONNREFUSED' });

    await server.restart();
    expect(await query(url, 'TABLE marks')).toEqual([{ mark: 7 }]);
  } finally {
    await server.stop();
  }
});
