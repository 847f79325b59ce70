const { once } = require('node:events');
const http = require('node:http');
const { runCli } = require('../cli/run-cli');
const { HOOK_URL: url, useSvixInProcess } = require('./svix-in-process');

const start = useSvixInProcess();
const servers = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

async function keyOf({ api }) {
  return (await api.post('/v1/api-keys', { role: 'admin' })).key;
}

/** The source is a second Hookline. `intercept(path)` may give `[status, body, headers]` in place of its response. */
async function setUp() {
  const [source, target] = [await start(), await start()];
  const s = { source, target, intercept: () => null };
  const front = http.createServer(async (request, response) => {
    const key = request.headers.authorization.split(' ')[1];
    const forward = () =>
      source
        .apiAs(key)
        .request(request.method, request.url)
        .then((it) => [it.status, it.body]);
    const [status, body, headers] = s.intercept(request.url) ?? (await forward());
    response.writeHead(status, headers).end(JSON.stringify(body));
  });
  servers.push(front);
  await once(front.listen(0, '127.0.0.1'), 'listening');
  const env = { HOOKLINE_URL: target.url, HOOKLINE_API_KEY: await keyOf(target), SVIX_AUTH_TOKEN: await keyOf(source) };
  s.run = (...args) =>
    runCli(['import', 'svix', '--from', `http://127.0.0.1:${front.address().port}/api/v1/`, ...args], { env });
  s.summary = async (...args) => {
    const { code, stdout, stderr } = await s.run('--json', ...args);
    return stdout ? { code, ...JSON.parse(stdout) } : { code, stderr };
  };

  const { svix } = source;
  await svix.post('/event-type', { name: 'user.made', description: 'Made', schemas: { 1: { examples: [{ id: 1 }] } } });
  await svix.post('/event-type', { name: 'old', description: '', archived: true });
  s.app = await svix.post('/app', { name: 'Acme', uid: 'acme', metadata: { plan: 'pro' } });
  const fields = { uid: 'main', eventTypes: ['user.made'], channels: ['eu'], throttleRate: 3, headers: { 'X-A': '1' } };
  s.main = await svix.post('/app/acme/endpoint', { url, ...fields });
  s.off = await svix.post('/app/acme/endpoint', { url, uid: 'off', disabled: true });
  return s;
}

async function contentsOf({ svix }) {
  const paths = ['/event-type?include_archived=true&with_content=true', '/app/acme'];
  for (const uid of ['main', 'off'])
    paths.push(...['', '/secret', '/headers'].map((part) => `/app/acme/endpoint/${uid}${part}`));
  const text = JSON.stringify(await Promise.all(paths.map((path) => svix.get(path))));
  return JSON.parse(text, (name, value) => (/^(cre|upd)atedAt$/.test(name) ? undefined : value));
}

test('a dry run changes nothing, an import copies all, and a second one brings over only what changed', async () => {
  const { source, target, run, summary, main } = await setUp();
  expect(await run('--dry-run')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`create endpoint ${main.id}`),
  });
  expect(await target.svix.ids('/app')).toEqual([]);
  expect(await run()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/endpoint +2 +0 +0 +0/),
    stderr: expect.stringContaining('5 of 5'),
  });
  expect(await contentsOf(target)).toEqual(await contentsOf(source));
  expect(await target.api.get(`/v1/webhook-endpoints/${main.id}`)).toMatchObject({ policy: 'svix' });
  expect(await summary()).toMatchObject({ code: 0, changes: [], warnings: [] });

  await source.svix.post('/app/acme/endpoint/main/secret/rotate', {});
  await source.svix.patch('/app/acme/endpoint/main/headers', { headers: { 'X-A': '2' } });
  await source.svix.patch('/app/acme/endpoint/off', { disabled: false });
  await source.svix.patch('/event-type/old', { archived: false });
  expect((await summary()).changes.map(({ fields }) => fields)).toEqual([
    ['archived'],
    ['headers', 'secret'],
    ['status'],
  ]);
  expect(await contentsOf(target)).toEqual(await contentsOf(source));
});

test('it waits for a source that throttles, and changes nothing if the source cannot be read', async () => {
  const s = await setUp();
  s.intercept = (path) =>
    path.endsWith('/headers') ? [401, { code: 'authentication_failed', detail: 'Expired.' }] : null;
  expect(await s.summary()).toEqual({ code: 1, stderr: expect.stringContaining('gave HTTP 401: Expired.') });
  expect(await s.target.svix.ids('/event-type')).toEqual([]);
  let calls = 0;
  s.intercept = () => ({ 2: [429, {}, { 'retry-after': '0' }], 5: [429, {}], 7: [503, {}] })[++calls];
  expect(await s.run()).toMatchObject({ code: 0, stderr: expect.stringContaining('throttling') });
  expect(await contentsOf(s.target)).toEqual(await contentsOf(s.source));
});

test('it tells what Svix hides or Hookline lacks, keeps a header that was set by hand, and finishes a partial run', async () => {
  const s = await setUp();
  const { source, target, main, off } = s;
  await source.svix.patch('/app/acme/endpoint/main/headers', { headers: { Authorization: 'Bearer hidden' } });
  await source.svix.patch('/app/acme/endpoint/off', { disabled: false });
  s.intercept = (path) => (path.endsWith(`${off.id}/secret`) ? [200, { key: 'whpk_AAAA' }] : null);
  expect(await s.summary()).toMatchObject({
    code: 1,
    warnings: [{ id: main.id, message: expect.stringContaining('header Authorization') }],
    failures: [{ id: off.id, message: expect.stringContaining('ed25519') }],
  });

  await target.svix.patch('/app/acme/endpoint/main/headers', { headers: { authorization: 'Bearer hidden' } });
  s.intercept = () => null;
  const transformation = { code: 'const handler = (w) => (Date.now(), w);', enabled: true, variables: { A: '1' } };
  await source.svix.patch('/app/acme/endpoint/off/transformation', transformation);
  expect(await s.summary()).toMatchObject({
    code: 0,
    changes: [{ id: off.id, action: 'create' }],
    warnings: [{ id: off.id, message: expect.stringContaining('transformation') }],
  });
  expect((await target.svix.get('/app/acme/endpoint/main/headers')).sensitive).toEqual(['authorization']);
  expect((await target.svix.get('/app/acme/endpoint/off')).disabled).toBe(false);
  expect(await target.svix.get('/app/acme/endpoint/off/transformation')).toMatchObject(transformation);
  expect((await s.summary()).changes).toEqual([]);

  await source.svix.delete('/app/acme/endpoint/off');
  expect((await s.summary()).warnings).toEqual([
    { kind: 'endpoint', id: off.id, message: expect.stringContaining('Svix does not have it') },
  ]);
});
