const { execFileSync } = require('node:child_process');
const { SharedConnections } = require('../../dist/core/destinations/messaging/shared-connections');
const { until } = require('../support/until');

function newPool(idleMs) {
  const opened = [];
  const pool = new SharedConnections((connection) => (connection.isClosed = true), idleMs);
  const open = async (discard) => opened[opened.push({ discard, isClosed: false }) - 1];
  const use = (login, work = (connection) => connection) => pool.use(login, open, work);
  return { pool, opened, use };
}

test('sends share a connection only if their credentials are the same, and it is closed when idle', async () => {
  const { opened, use } = newPool(20);
  const [first, second, other] = await Promise.all(['a', 'a', 'b'].map((password) => use({ host: 'h', password })));
  expect(first).toBe(second);
  expect(other).not.toBe(first);
  await until(() => opened.every(({ isClosed }) => isClosed));
  expect((await use({ host: 'h', password: 'a' })).isClosed).toBe(false);
});

test.each(['discard', 'close'])('after %s, a connection is closed once its last send has finished', async (how) => {
  const { pool, opened, use } = newPool();
  await use('login', async (opening) => {
    const connection = await opening;
    await (how === 'close' ? pool.close() : connection.discard());
    expect(await use('login')).not.toBe(connection);
    expect(connection.isClosed).toBe(false);
  });
  await until(() => opened[0].isClosed);
  expect(opened[1].isClosed).toBe(false);
});

test('a connection that fails to open is not kept', async () => {
  const { pool, use } = newPool();
  const failing = pool.use(
    'login',
    () => Promise.reject(new Error('Refused')),
    (connection) => connection,
  );
  await expect(failing).rejects.toThrow('Refused');
  expect(await use('login')).toMatchObject({ isClosed: false });
});

test("no broker's client is loaded until an endpoint needs it", () => {
  const program = `require('../../dist/runtime/service'); require('../../dist/api/app');
    console.log(JSON.stringify(Object.keys(require.cache)))`;
  const files = JSON.parse(execFileSync(process.execPath, ['-e', program], { cwd: __dirname }));
  expect(files).toContainEqual(expect.stringContaining('destinations/sqs/kind.js'));
  expect(files.filter((file) => /node_modules\/(@aws-sdk|@smithy|amqplib|@platformatic)\//.test(file))).toEqual([]);
});
