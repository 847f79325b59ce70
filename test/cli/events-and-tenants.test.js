const { csvRecords } = require('./parse-csv');
const { jsonLines } = require('./run-cli');
const { shareService } = require('./shared-service');

const newTenant = shareService();

test.concurrent('an event is published with tags, found by one, shown and erased', async () => {
  const { tenant, run, json, addEndpoint } = await newTenant();
  await addEndpoint('once', 204);
  const of = ['--tenant', tenant];
  const input = '{"id": "paid", "type": "a.b", "tags": ["own"], "data": {"amount": 10.50, "id": 1234567890123456789}}';
  await run(['publish', ...of, '--tag', 'invoice in_1, copy', '--tag', 'eu'], { input });
  await run(['publish', 'a.b', '--data', '{}', ...of, '--tag', 'eu']);

  expect(await json(['events', 'list', ...of, '--tag', 'eu'])).toHaveLength(2);
  expect((await run(['events', 'list', ...of, '--tag', 'invoice in_1, copy'])).stdout).toMatch(
    /^EVENT .*\npaid .* a\.b +own, invoice in_1, copy, eu\n$/,
  );
  const shown = (await run(['events', 'show', 'paid', ...of])).stdout;
  expect(shown).toContain('{"amount": 10.50, "id": 1234567890123456789}');
  expect(shown).toMatch(/\ndlv_\w+ /);
  expect(await run(['events', 'list', '--tag', 'a', '--tag', 'b'])).toMatchObject({ code: 2 });

  expect(await run(['events', 'erase', 'paid', ...of])).toMatchObject({ code: 0 });
  expect(await json(['events', 'show', 'paid', ...of])).toMatchObject({ content: 'erased', tags: [] });
  expect(await run(['events', 'list', ...of, '--tag', 'own'])).toMatchObject({ stdout: '', stderr: 'No events.\n' });
});

test.concurrent('every event that passes the filters is exported, with its numbers as written', async () => {
  const { tenant, api, run } = await newTenant();
  const events = Array.from({ length: 600 }, (_, n) => ({
    id: `e${n}`,
    type: '=cmd()',
    data: n,
    tags: [n % 2 ? 'odd' : 'even'],
  }));
  await api.post('/v1/events/batch', { tenant_id: tenant, events });
  await run(['publish', 'a.b', '--data', '{"n": 1234567890123456789}', '--tenant', tenant, '--tag', 'long']);
  const exported = (...args) => run(['events', 'export', '--tenant', tenant, ...args]);

  const odd = await exported('--tag', 'odd', '--since', '1h');
  expect(jsonLines(odd.stdout).map(({ data }) => data)).toEqual(events.map(({ data }) => data).filter((n) => n % 2));
  expect(odd.stderr).toBe('Exported 300 events.\n');
  expect((await exported('--tag', 'long')).stdout).toContain('"data":{"n":1234567890123456789}');
  const records = csvRecords((await exported('--format', 'csv')).stdout);
  expect(records).toHaveLength(601);
  expect(records[1]).toMatchObject({ event_id: 'e599', type: "'=cmd()", tags: '["odd"]', data: '599' });
  expect((await exported('--format', 'csv', '--tag', 'none')).stdout).toMatch(/^event_id,.*,data\r\n$/);
  expect(await run(['events', 'export', '--format', 'csv', '--tenant', 'unknown'])).toMatchObject({
    code: 1,
    stdout: '',
  });
});

test.concurrent('a tenant is created, changed, listed, given a portal link and deleted', async () => {
  const { tenant, run, json } = await newTenant();
  const id = `${tenant}-2`;
  await json(['tenants', 'create', id, '--name', 'Zoë', '--technical-contact', 'a@example.com, b@example.com']);
  await json(['tenants', 'update', id, '--admin-contact', 'c@example.com', '--endpoint-quota', '5']);
  expect(await json(['tenants', 'show', id])).toMatchObject({
    name: 'Zoë',
    endpoint_quota: 5,
    contacts: { technical: ['a@example.com', 'b@example.com'], admins: ['c@example.com'] },
  });
  expect((await run(['tenants', 'list'])).stdout).toMatch(new RegExp(`\n${id} .* 5 .* Zoë\n`));
  expect((await run(['tenants', 'portal-link', id, '--read-only'])).stdout).toMatch(/^http:\S+\n$/);
  expect(await run(['tenants', 'update', id])).toMatchObject({ code: 2 });
  expect(await run(['tenants', 'delete', id])).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  expect(await json(['tenants', 'delete', id, '--yes'])).toEqual({ id, deleted: true });
  expect(await run(['tenants', 'show', id])).toMatchObject({ code: 1 });
});
