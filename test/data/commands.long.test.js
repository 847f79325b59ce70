// backup, restore and change-key as an operator types them, on stores that no service has open.
const fs = require('node:fs');
const path = require('node:path');
const { lockFolder } = require('../../dist/runtime/folder-lock');
const { loadEndpoints } = require('../../dist/core/store/queries/endpoints/endpoints');
const { openStore } = require('../../dist/core/store/store');
const { until } = require('../support/until');
const { KEY, useStores } = require('../store/stores');
const { hookline } = require('./command');
const { fill } = require('./contents');

const stores = useStores();
const NEW_KEY = 'another key, also of 32 characters or more';
const refusal = (pattern) => ({ code: 1, said: expect.stringMatching(new RegExp(`^hookline: .*${pattern}.*\n$`)) });

async function withStore(location, key, work) {
  const store = await openStore(location, key);
  return work(store).finally(() => store.db.close());
}

/** A data folder as a first start leaves it, with some data. */
async function usedFolder() {
  const folder = stores.newPath();
  const location = { sqlitePath: path.join(folder, 'hookline.db') };
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'encryption.key'), `${KEY}\n`);
  const endpoint = await withStore(location, KEY, (store) => fill(store, { deliveries: 3 }));
  const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8').trim();
  return { folder, location, endpoint, read, env: { HOOKLINE_DATA_DIR: folder } };
}

async function expectReadable(location, key, endpoint) {
  expect(await withStore(location, key, ({ db, cipher }) => loadEndpoints(db, cipher, [endpoint.id]))).toEqual([
    endpoint,
  ]);
}

test('a backup is for its owner alone, replaces no file, and is restored only whole and with its key', async () => {
  const { env, endpoint, location } = await usedFolder();
  const [file, folder] = [stores.newPath(), stores.newPath()];
  const target = { HOOKLINE_DATA_DIR: folder };
  const withKey = { ...target, HOOKLINE_ENCRYPTION_KEY: KEY };
  expect(await hookline(['backup', file], env)).toMatchObject({
    code: 0,
    said: expect.stringMatching(/1 endpoint, 3 events and 3 deliveries.*encryption\.key/s),
  });
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);

  const refusals = [
    [['backup', location.sqlitePath], env, 'exists already'],
    [['backup', `${folder}/no/folder`], env, 'cannot be written: ENOENT'],
    [['backup', stores.newPath()], target, 'no store in'],
    [['restore', `${file}-typo`], withKey, 'ENOENT'],
    [['restore', file], target, 'needs the encryption key'],
    [['restore', file], { ...target, HOOKLINE_ENCRYPTION_KEY: NEW_KEY }, 'this is another'],
    [['restore', file], env, 'not empty'],
  ];
  for (const [args, settings, reason] of refusals)
    expect(await hookline(args, settings)).toMatchObject(refusal(reason));
  expect(fs.existsSync(folder)).toBe(false);

  const input = fs.readFileSync(file).subarray(0, -4);
  expect(await hookline(['restore', '-'], withKey, { input })).toMatchObject(refusal('damaged'));
  expect(fs.existsSync(path.join(folder, 'hookline.db'))).toBe(false);

  expect(await hookline(['restore', file], withKey)).toMatchObject({ code: 0 });
  expect(fs.statSync(folder).mode & 0o777).toBe(0o700);
  await expectReadable({ sqlitePath: path.join(folder, 'hookline.db') }, KEY, endpoint);
});

test('a pipe moves a store to PostgreSQL, whose key is changed only while nothing runs on it', async () => {
  const { env, endpoint } = await usedFolder();
  const location = await stores.newLocation('postgres');
  const target = { DATABASE_URL: location.databaseUrl, HOOKLINE_ENCRYPTION_KEY: KEY };
  const changing = { ...target, HOOKLINE_NEW_ENCRYPTION_KEY: ` "${NEW_KEY}"\r` };
  const { stdout: input } = await hookline(['backup', '-'], env);
  expect(await hookline(['restore', '-'], target, { input })).toMatchObject({ code: 0 });

  expect(await hookline(['change-key'], target)).toMatchObject(refusal('HOOKLINE_NEW_ENCRYPTION_KEY must be set'));
  expect(await hookline(['change-key'], { ...target, HOOKLINE_NEW_ENCRYPTION_KEY: 'short' })).toMatchObject(
    refusal('32'),
  );
  await withStore(location, KEY, ({ db }) =>
    db.snapshot(async () => expect(await hookline(['change-key'], changing)).toMatchObject(refusal('is running'))),
  );
  // PostgreSQL lists a connection for a moment after it has closed.
  await until(async () => (await hookline(['change-key'], changing)).said.includes('1 endpoint are now encrypted'));
  await expectReadable(location, NEW_KEY, endpoint);
});

test('the key of a data folder is replaced, and the old one is kept for earlier backups', async () => {
  const { env, folder, location, endpoint, read } = await usedFolder();
  const release = lockFolder(folder);
  expect(await hookline(['change-key'], env)).toMatchObject(refusal('Another Hookline is using'));
  release();
  expect(await hookline(['change-key'], env)).toMatchObject({ code: 0 });
  const keyFiles = fs.readdirSync(folder).filter((name) => name.startsWith('encryption.key.'));
  expect(keyFiles.map(read)).toEqual([KEY]);
  expect(read('encryption.key')).not.toBe(KEY);
  await expectReadable(location, read('encryption.key'), endpoint);
});

test.each([
  ['before the store has the new key', 'linkSync', 'after'],
  ['before the key file has it', 'renameSync', 'before'],
  ['when both have it', 'renameSync', 'after'],
])('a change of key that is killed %s is finished by running it again', async (_, call, when) => {
  const { env, folder, location, endpoint, read } = await usedFolder();
  const killer = `${stores.newPath()}.js`;
  fs.writeFileSync(
    killer,
    `const fs = require('node:fs'), real = fs.${call};
    fs.${call} = (...args) => { ${when === 'after' ? 'real(...args);' : ''} process.kill(process.pid, 'SIGKILL'); };`,
  );
  expect(await hookline(['change-key'], env, { nodeArgs: ['--require', killer] })).toMatchObject({ code: 'SIGKILL' });
  const nextKey = read('encryption.key.next');
  expect(await hookline(['change-key'], env)).toMatchObject({ code: 0 });
  expect(read('encryption.key')).toBe(nextKey);
  expect(fs.readdirSync(folder)).not.toContain('encryption.key.next');
  await expectReadable(location, nextKey, endpoint);
});
