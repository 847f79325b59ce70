const { shareService } = require('./shared-service');

const newTenant = shareService();

test.concurrent("recover counts a tenant's missed events, sends them, and fails unless all arrive", async () => {
  const { run, json, tenant, addEndpoint, publishAndTry } = await newTenant();
  const { id, receiver } = await addEndpoint('once', 500, 500, 204, 500, 204);
  await publishAndTry();
  await publishAndTry();
  const listMissed = () => json(['deliveries', 'list', '--tenant', tenant, '--status', 'missed']);
  expect(await listMissed()).toHaveLength(2);

  const tooLate = await run(['recover', id, '--since', '2999-01-01', '--dry-run']);
  expect(tooLate.stdout).toBe('0 events would be replayed.\n');
  expect(tooLate.stderr).toContain('Events from before --since were missed too');

  const partly = await run(['recover', '--tenant', tenant]);
  expect(partly.stderr).toMatch(/^2 events would be replayed to 1 endpoint\.\nStarted/);
  expect(partly).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('2 of 2 events replayed: 1 arrived, 1 failed.'),
  });
  expect(await listMissed()).toHaveLength(1);

  const rest = await json(['recover', '--tenant', tenant]);
  expect([rest.arrived, await listMissed(), receiver.requests.length]).toEqual([1, [], 5]);
  expect(await json(['recoveries', 'list', '--tenant', tenant])).toMatchObject([{ arrived: 1 }, { failed: 1 }]);
  expect((await run(['recoveries', 'show', rest.id])).stdout).toContain('1 of 1 event replayed: 1 arrived.');
});

test.concurrent('recover says so when the receiver still fails, and does not wait out the schedule', async () => {
  const { run, addEndpoint, publishAndTry } = await newTenant();
  const { id } = await addEndpoint('slow', 503);
  await publishAndTry();
  const { code, stdout } = await run(['recover', id, '--include-pending']);
  expect([code, stdout]).toEqual([
    1,
    expect.stringContaining('1 pending delivery retried: 0 arrived, 1 waiting to retry.'),
  ]);
});

test.concurrent('recover explains held deliveries, and sends everything again only from a given time', async () => {
  const { run, api, tenant, addEndpoint } = await newTenant();
  const { id } = await addEndpoint('slow', 204);
  await api.post(`/v1/webhook-endpoints/${id}/pause`);
  await api.post('/v1/events', { tenant_id: tenant, type: 'a.b', data: {} });
  expect((await run(['recover', id, '--dry-run'])).stdout).toContain('1 queued or held delivery');
  expect(await run(['recover', id, '--select', 'all'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--since'),
  });
});
