const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { SMTPServer } = require('smtp-server');
const { openStore } = require('../../dist/core/store/store');
const { freePort } = require('../support/free-port');
const { createDatabase } = require('../support/postgres');
const { startReceivers } = require('../support/receiver');
const { ownSettings, runCli } = require('./run-cli');

const KEY = 'k'.repeat(32);
const problem = (detail, fix) => ({
  status: 'problem',
  detail: expect.stringMatching(detail),
  fix: expect.stringMatching(fix),
});

async function examine(env, ...args) {
  const { code, stdout } = await runCli(['doctor', '--json', ...args], { env: { ...(await ownSettings()), ...env } });
  return { code, ...Object.fromEntries(JSON.parse(stdout).map((finding) => [finding.check, finding])) };
}

test.concurrent('before the first start it finds no problem, and makes nothing', async () => {
  const env = await ownSettings();
  const { code, stdout } = await runCli(['doctor'], { env });
  expect(stdout).toMatch(
    /^ok +settings[^]*\nok +temporal[^]*\nwarning +mail .*\n +Set HOOKLINE_SMTP_URL[^]*\nskipped +clock/,
  );
  expect([code, fs.existsSync(env.HOOKLINE_DATA_DIR)]).toEqual([0, false]);
});

test.concurrent('a bad setting is all that it reports', async () => {
  const settings = { check: 'settings', status: 'problem', detail: expect.stringContaining('HOOKLINE_PORT must') };
  expect(await examine({ HOOKLINE_PORT: 'http' })).toEqual({ code: 1, settings });
});

test.concurrent('each service that is down gets its fix, and no password is shown', async () => {
  const nowhere = `127.0.0.1:${await freePort()}`;
  const other = http.createServer((_, response) => response.end());
  await once(other.listen(0, '127.0.0.1'), 'listening');
  const report = await examine({
    HOOKLINE_PORT: other.address().port,
    HOOKLINE_ENCRYPTION_KEY: KEY,
    DATABASE_URL: `postgres://user:hunter2@${nowhere}/hookline`,
    TEMPORAL_ADDRESS: nowhere,
    HOOKLINE_SMTP_URL: `smtp://user:hunter2@${nowhere}`,
    HOOKLINE_MAIL_FROM: 'hooks@example.com',
  }).finally(() => other.close());
  expect(report).toMatchObject({
    code: 1,
    store: problem(/ECONNREFUSED/, /DATABASE_URL/),
    temporal: problem(/does not answer/, /TEMPORAL_ADDRESS/),
    ports: problem(/in use by another program/, /HOOKLINE_PORT/),
    mail: problem(/ECONNREFUSED/, /HOOKLINE_SMTP_URL/),
  });
  expect(JSON.stringify(report)).not.toContain('hunter2');
});

test.concurrent('it signs in to the mail server', async () => {
  const onAuth = ({ password }, _, done) => (password === 'right' ? done(null, { user: 1 }) : done(new Error('No')));
  const server = new SMTPServer({ onAuth, allowInsecureAuth: true, hideSTARTTLS: true, disableReverseLookup: true });
  const port = await freePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const statusWith = async (password) => {
    const env = { HOOKLINE_SMTP_URL: `smtp://user:${password}@127.0.0.1:${port}`, HOOKLINE_MAIL_FROM: 'a@example.com' };
    return (await examine(env)).mail.status;
  };
  expect(await Promise.all(['right', 'wrong'].map(statusWith)).finally(() => server.close())).toEqual([
    'ok',
    'problem',
  ]);
});

test('on PostgreSQL it checks the key, the default policy and the clock', async () => {
  const env = { DATABASE_URL: await createDatabase(), HOOKLINE_ENCRYPTION_KEY: KEY };
  expect(await examine(env)).toMatchObject({
    store: { detail: expect.stringContaining('first start') },
    clock: { status: 'ok' },
  });
  await (await openStore({ databaseUrl: env.DATABASE_URL }, KEY)).db.close();
  expect((await examine(env)).store).toMatchObject({ status: 'ok', detail: expect.stringContaining('key fits') });
  expect((await examine({ ...env, HOOKLINE_DEFAULT_POLICY: 'fast' })).store).toMatchObject(
    problem(/"fast"/, /standard/),
  );
});

test.concurrent('a clock that would spoil signatures is a problem', async () => {
  const servers = await startReceivers();
  const { url } = servers.add(() => ({
    status: 200,
    headers: { date: new Date(Date.now() + 7_200_000).toUTCString() },
  }));
  const { clock } = await examine({}, '--clock-url', url).finally(servers.close);
  expect(clock).toMatchObject(problem(/hours? .*behind/, /NTP/));
});
