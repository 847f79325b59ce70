const fs = require('node:fs');
const path = require('node:path');
const { launchCli, newFolder } = require('../cli/run-cli');
const { until } = require('../support/until');
const { useCliInProcess } = require('./cli-in-process');

const start = useCliInProcess();
const HOST = 'http://127.0.0.1:9';
const summaryOf = ({ changes }) => changes.map(({ action, kind, id }) => `${action} ${kind} ${id}`);

const FILE = `
policies:
  - { name: child, extends: base, timeout: 20 seconds }
  - { name: base, wire: stripe, retry: { jitter: 0.10 } }
event_types:
  - name: invoice.paid
    schema: { type: object, properties: { id: { maximum: 12345678901234567890 } } }
    example: { total: 10.50 }
tenants:
  - { id: 007, name: 'no', default_policy: child, contacts: { technical: [ops@example.com] } }
endpoints:
  - id: main
    tenant_id: 007
    url: http://user:hidden1@127.0.0.1:9/hidden2?token=hidden3
    secret: hidden4-hidden4
    headers: { X-Token: hidden5, X-Version: 1.10 }
    oauth2: { token_url: '${HOST}/hidden6', client_id: id, client_secret: hidden7, extra_params: { a: hidden8 } }
    filter: { id: 12345678901234567890 }
    metadata: { price: 1.50, '<<': "a\\u202eb\\nc", 'on': '1e3' }
    rate_limit: { count: 5, per: 1 minute }
  - { tenant_id: 007, url: '${HOST}/plain', status: paused, policy: standard, signing: ed25519 }
`;

test.each([
  ['sqlite', []],
  ['postgres', ['--json']],
])('on %s, an export changes nothing, and with secrets it fills an empty Hookline %j', async (dialect, format) => {
  const [source, target] = [await start(dialect), await start(dialect)];
  expect(await source.apply(FILE)).toMatchObject({ code: 0, failures: [] });
  expect(await source.apply(FILE)).toMatchObject({ code: 0, changes: [] });
  await source.api.post('/v1/webhook-endpoints/main/secret/rotate', { secret: 'hidden9-hidden9' });

  const [masked, whole] = [await source.exported(...format), await source.exported('--secrets', ...format)];
  expect(masked).not.toMatch(/hidden|whsk_/);
  expect(new Set(whole.match(/hidden\d/g)).size).toBe(9);
  for (const number of [': 10.50', ': 1.50', ': 12345678901234567890']) expect(masked).toContain(number);
  expect(await source.apply(masked, '--prune')).toMatchObject({ code: 0, changes: [] });
  expect(await source.apply(whole)).toMatchObject({ code: 0, changes: [] });

  expect(await target.apply(whole)).toMatchObject({ code: 0, failures: [] });
  expect(await target.exported('--secrets', ...format)).toBe(whole);
  expect(await target.api.get('/v1/webhook-endpoints/main/credentials')).toMatchObject({
    secret: 'hidden9-hidden9',
    previous_secrets: [{ secret: 'hidden4-hidden4' }],
    headers: { 'X-Version': '1.10' },
  });
  expect((await target.api.get('/v1/webhook-endpoints/main')).metadata).toEqual({
    price: 1.5,
    '<<': 'a\u202eb\nc',
    on: '1e3',
  });
});

test('a dry run shows the difference without secrets, and applying makes it', async () => {
  const { api, apply, run } = await start();
  await apply(FILE);
  const edited = FILE.replace('count: 5', 'count: 6').replace('hidden5', 'hidden0').replace('4-hidden4', '4-other');
  const { stdout } = await run(['apply', '-f', '-', '--dry-run'], edited);
  expect(stdout).toMatch(
    /^update endpoint main\n {2}rate_limit: \{"count":5.* -> \{"count":6.*\n {2}headers: .*\n {2}secret: /,
  );
  expect(stdout).not.toContain('hidden');
  expect(summaryOf(await apply(edited))).toEqual(['update endpoint main']);
  expect(await api.get('/v1/webhook-endpoints/main/credentials')).toMatchObject({
    secret: 'hidden4-other',
    headers: { 'X-Token': 'hidden0' },
  });
});

test('faults that only the server can see name their lines, and nothing is changed', async () => {
  const { api, apply } = await start();
  const audit = await api.get('/v1/audit');
  const file = `policies:
  - name: good
  - name: bad
    retry:
      delays:
        - 1s
        - soon # fault
  - name: standard # fault
  - name: orphan
    extends: nothing # fault
event_types:
  - name: a
    schema: { type: nonsense } # fault
tenants:
  - { id: small, endpoint_quota: 1 }
endpoints:
  - { tenant_id: small, url: '${HOST}/1', policy: good }
  - { tenant_id: small, url: '${HOST}/2' } # fault
  - id: scheme
    url: ftp://127.0.0.1/ # fault
  - url: ${HOST}/3
    filter: { a: { $nonsense: 1 } } # fault
  - url: ${HOST}/4
    secret: short # fault
  - url: ${HOST}/5
    tenant_id: nobody # fault
  - url: ${HOST}/6
    evnt_types: [a] # fault
  - url: ${HOST}/7
    headers:
      X.Good: a
      X.Masked: '***' # fault
  - url: ${HOST}/8
    tenant_id: # fault
  - { url: '${HOST}/9', policy: bad }
`;
  const { code, faults } = await apply(file);
  expect(code).toBe(1);
  const marked = file.split('\n').flatMap((line, at) => (line.endsWith('# fault') ? at + 1 : []));
  expect(faults.map(({ line }) => line)).toEqual(marked);
  expect(await api.get('/v1/audit')).toEqual(audit);
});

test('only --prune deletes, only in the sections of the file, and never a policy that is in use', async () => {
  const { apply, endpoints } = await start();
  await apply(FILE);
  expect(await apply('endpoints: []')).toMatchObject({ code: 0, changes: [] });
  expect((await apply('policies: [{ name: base }]', '--prune')).faults).toEqual([
    { line: null, message: expect.stringMatching(/^policy child: .* uses it/) },
  ]);
  const pruned = await apply('policies: []\ntenants: []', '--prune');
  expect(pruned).toMatchObject({ code: 0, failures: [] });
  expect(summaryOf(pruned).slice(2)).toEqual(['delete tenant 007', 'delete policy child', 'delete policy base']);
  expect(await endpoints()).toEqual([]);
});

test('endpoints with no id are made once, through a kill, and again after a deletion', async () => {
  const { api, apply, endpoints, env } = await start();
  const urls = Array.from({ length: 90 }, (_, at) => `${HOST}/${at}`);
  const file = JSON.stringify({ endpoints: urls.map((url) => ({ url })) });
  await api.post('/v1/webhook-endpoints', { url: urls[89] });
  const first = launchCli(['apply', '-f', '-'], { env });
  first.child.stdin.end(file);
  await until(async () => (await endpoints()).length > 1, { everyMs: 5 });
  await first.kill('SIGKILL');
  await until(async () => (await apply(file)).code === 0);
  await api.delete(`/v1/webhook-endpoints/${(await endpoints())[0].id}`);
  expect(await apply(file)).toMatchObject({ code: 0, changes: [{ action: 'create' }] });
  expect((await endpoints()).map(({ url }) => url).toSorted()).toEqual(urls.toSorted());
});

test('an owner key is exported only if it keeps events from its endpoint', async () => {
  const { api, exported } = await start();
  const key = await api.post('/v1/api-keys', { role: 'tenant', tenant_id: 'default', scopes: ['a.*'] });
  await api.post('/v1/webhook-endpoints', { id: 'a', url: HOST, owner_key_id: key.id, event_types: ['a.b'] });
  await api.post('/v1/webhook-endpoints', { id: 'b', url: HOST, owner_key_id: key.id });
  expect(JSON.parse(await exported('--json')).endpoints.map((it) => it.owner_key_id)).toEqual([undefined, key.id]);
});

test('an export is no change for an endpoint whose header has since become part of its wire', async () => {
  const { api, apply, exported } = await start();
  await api.put('/v1/policies/own', {});
  await api.post('/v1/webhook-endpoints', { url: HOST, policy: 'own', headers: { 'X-GitHub-Event': 'push' } });
  await api.put('/v1/policies/own', { wire: 'github' });
  expect(await apply(await exported())).toMatchObject({ code: 0, changes: [] });
});

test('the example applies, and an export to a file that exists leaves it private', async () => {
  const { apply, run } = await start();
  const example = fs.readFileSync(path.join(__dirname, '../../examples/hookline.yaml'), 'utf8');
  const { changes } = await apply(example.replace('https://billing.acme.example', HOST));
  expect(changes.map(({ id }) => id)).toEqual(['patient', 'invoice.paid', 'acme', 'acme-billing']);
  const file = path.join(newFolder(), 'out.json');
  fs.writeFileSync(file, '', { mode: 0o644 });
  await run(['export', '--secrets', '-o', file]);
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  expect(JSON.parse(fs.readFileSync(file, 'utf8')).endpoints).toMatchObject([
    { secret: expect.stringMatching(/^whsec_/) },
  ]);
});
