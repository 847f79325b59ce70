const fs = require('node:fs');
const path = require('node:path');
const { openInstallation } = require('../../dist/runtime/data-folder');
const { LOCK_FILE } = require('../../dist/runtime/folder-lock');
const { readSettings } = require('../../dist/runtime/settings/settings');
const { newFolder } = require('./run-cli');

const CLUSTER = {
  DATABASE_URL: 'postgres://db.example/hookline',
  TEMPORAL_ADDRESS: 'temporal.example',
  HOOKLINE_ENCRYPTION_KEY: 'k'.repeat(32),
};
const modeOf = (file) => fs.statSync(file).mode & 0o777;
const filesIn = (folder) => fs.readdirSync(folder).filter((name) => name !== LOCK_FILE);

/** What a start finds. The folder is free again afterwards. */
async function open(folder, env = {}, role = 'all') {
  const installation = openInstallation(readSettings({ HOOKLINE_DATA_DIR: folder, ...env }), role);
  installation.release();
  return installation;
}

test('the first start makes a private folder and two keys, which later starts find', async () => {
  const folder = path.join(newFolder(), 'a/b');
  const { adminKey, adminKeyFile, encryptionKey, location } = await open(folder);
  expect([folder, adminKeyFile, path.join(folder, 'encryption.key')].map(modeOf)).toEqual([0o700, 0o600, 0o600]);
  expect(filesIn(folder).toSorted()).toEqual(['.gitignore', 'admin.key', 'encryption.key']);
  expect(location).toEqual({ sqlitePath: path.join(folder, 'hookline.db') });
  expect(adminKey).not.toBe(encryptionKey);
  expect(await open(folder)).toMatchObject({ adminKey, encryptionKey });
});

test('keys that are settings are not written down', async () => {
  const folder = newFolder();
  const env = { HOOKLINE_ADMIN_KEY: 'admin', HOOKLINE_ENCRYPTION_KEY: 'k'.repeat(32) };
  expect(await open(folder, env)).toMatchObject({ adminKey: 'admin', adminKeyFile: null });
  expect(filesIn(folder)).toEqual([]);
});

test('a key file that an editor has saved again gives the same key', async () => {
  const folder = newFolder();
  const { encryptionKey } = await open(folder);
  fs.writeFileSync(path.join(folder, 'encryption.key'), `\ufeff${encryptionKey}\r\n\r\n`);
  expect(await open(folder)).toMatchObject({ encryptionKey });
});

test('a store whose key is missing or empty gets no new one', async () => {
  const folder = newFolder();
  fs.writeFileSync(path.join(folder, 'hookline.db'), '');
  await expect(open(folder)).rejects.toThrow('has a store but not its encryption.key');
  expect(filesIn(folder)).toEqual(['hookline.db']);
  fs.writeFileSync(path.join(folder, 'encryption.key'), '');
  await expect(open(folder)).rejects.toThrow(/encryption.key must have 32 characters/);
});

test('an empty folder is closed to other users, and a shared one is refused and left as it is', async () => {
  const [empty, shared] = [newFolder(), newFolder()];
  for (const folder of [empty, shared]) fs.chmodSync(folder, 0o755);
  fs.writeFileSync(path.join(shared, 'notes.txt'), '');
  await open(empty);
  await expect(open(shared)).rejects.toThrow('holds other files');
  expect([empty, shared].map(modeOf)).toEqual([0o700, 0o755]);
});

test("a file in the folder's place is named", async () => {
  const file = path.join(newFolder(), 'file');
  fs.writeFileSync(file, '');
  await expect(open(file)).rejects.toThrow(`${file} cannot be the data folder`);
});

test('a folder cannot be opened again until it is released', async () => {
  const folder = newFolder();
  const { adminKey, release } = openInstallation(readSettings({ HOOKLINE_DATA_DIR: folder }), 'all');
  await expect(open(folder)).rejects.toThrow('Another Hookline is using');
  release();
  expect(await open(folder)).toMatchObject({ adminKey });
});

test('PostgreSQL needs an encryption key, and each role names all that it lacks', async () => {
  const folder = newFolder();
  await expect(open(folder, { DATABASE_URL: CLUSTER.DATABASE_URL })).rejects.toThrow('HOOKLINE_ENCRYPTION_KEY must');
  await expect(open(folder, {}, 'worker')).rejects.toThrow('DATABASE_URL and TEMPORAL_ADDRESS must be set');
  await expect(open(folder, CLUSTER, 'api')).rejects.toThrow(/^HOOKLINE_ADMIN_KEY must be set/);
});

test('api and worker touch no folder', async () => {
  const folder = path.join(newFolder(), 'unused');
  await open(folder, CLUSTER, 'worker');
  await open(folder, { ...CLUSTER, HOOKLINE_ADMIN_KEY: 'admin' }, 'api');
  expect(fs.existsSync(folder)).toBe(false);
});
