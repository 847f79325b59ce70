const { freePort } = require('../support/free-port');
const { until } = require('../support/until');
const { jsonLines } = require('./run-cli');
const { shareService } = require('./shared-service');

const newTenant = shareService();
const saying = (code, stream, pattern) => ({ code, [stream]: expect.stringMatching(pattern) });

test.concurrent('an endpoint is created, changed, tested, given a new secret and deleted', async () => {
  const { run, json, tenant, receivers } = await newTenant();
  const receiver = receivers.add(500, 204);
  const flags = ['--tenant', tenant, '--event-types', 'a.*, b.c', '-H', 'X-Team: ops'];
  const { id, secret } = await json(['endpoints', 'create', receiver.url, ...flags]);
  expect(await json(['endpoints', 'update', id, '--max-in-flight', '3'])).toMatchObject({
    event_types: ['a.*', 'b.c'],
    max_in_flight: 3,
  });
  expect(await run(['endpoints', 'test', id])).toMatchObject(saying(1, 'stdout', /500/));
  expect(await run(['endpoints', 'test', id])).toMatchObject(saying(0, 'stdout', /^HTTP 204 in/));
  expect(receiver.requests[0].headers['x-team']).toBe('ops');

  expect((await run(['endpoints', 'secret', id])).stdout).toBe(`${secret}\n`);
  expect((await json(['endpoints', 'secret', id, '--rotate'])).secret).not.toBe(secret);
  const { stdout } = await run(['endpoints', 'list', '--tenant', tenant]);
  expect(stdout).toMatch(
    new RegExp(`^ENDPOINT +TENANT.*URL\n${id} +${tenant} +active +standard +0 +0 +${receiver.url}\n$`),
  );
  await json(['endpoints', 'delete', id]);
  expect(await run(['endpoints', 'show', id])).toMatchObject(saying(1, 'stderr', /^hookline: There is no endpoint/));
});

test.concurrent('a failing delivery shows why and what comes next, and can be retried and cancelled', async () => {
  const { run, json, addEndpoint, publishAndTry, api } = await newTenant();
  const endpoint = await addEndpoint('slow', { status: 503, body: 'Busy\nfor now' });
  const { id } = await publishAndTry({ data: '\u009b2J\u202e' });
  const listed = await run(['deliveries', 'list', '--endpoint', endpoint.id, '--since', '1h']);
  expect(listed.stdout).toMatch(new RegExp(`\n${id} .* a.b +pending +1 +HTTP 503 +retry in (59 minutes|1 hour)`));
  const { stdout } = await run(['deliveries', 'show', id, '--verbose']);
  expect(stdout).toMatch(/Attempt 1 .*503[^]*webhook-signature: [^]*Attempt 2 .*to come\nAttempt 3 /);
  expect(stdout).toContain('    Busy\n    for now\n');
  expect(stdout).toContain('"data":"\\u009b2J\\u202e"}');

  await json(['deliveries', 'retry', id]);
  await until(async () => (await api.get(`/v1/deliveries/${id}`)).attempts.length === 2);
  expect(await json(['deliveries', 'cancel', id])).toMatchObject({ status: 'cancelled' });
  expect(await run(['deliveries', 'follow', id])).toMatchObject(saying(1, 'stdout', /cancelled after 2 attempts/));
});

test.concurrent('a replay names a delivery, or an endpoint and an event', async () => {
  const { run, json, addEndpoint, publishAndTry } = await newTenant();
  const endpoint = await addEndpoint('once', 500, 204);
  const { id, event_id } = await publishAndTry();
  expect(await run(['replay', id, '--wait'])).toMatchObject(saying(0, 'stdout', /delivered after 1 attempt\n/));
  expect(await json(['replay', endpoint.id, event_id])).toMatchObject({ event_id, endpoint_id: endpoint.id });
  await endpoint.receiver.received(3);
  const { stdout, stderr } = await run(['deliveries', 'list', '--endpoint', endpoint.id, '-n', '2', '--json']);
  expect([JSON.parse(stdout).length, stderr]).toEqual([2, expect.stringContaining('There are more')]);
});

test.concurrent('a paused endpoint is resumed, and recovers what it missed', async () => {
  const { run, json, addEndpoint, publishAndTry } = await newTenant();
  const { id, receiver } = await addEndpoint('once', 500, 500, 204);
  await Promise.all([publishAndTry(), publishAndTry()]);
  expect((await run(['endpoints', 'pause', id])).stdout).toBe(`${id} is paused.\n`);
  expect((await run(['resume', id])).stdout).toBe(`${id} is active.\n`);
  expect((await run(['recover', id, '--since', '1h', '--dry-run'])).stdout).toBe('2 events would be replayed.\n');
  expect(receiver.requests).toHaveLength(2);

  const { code, stdout, stderr } = await run(['recover', id, '--since', '1 hour ago']);
  expect({ code, stdout }).toEqual(saying(0, 'stdout', /is completed: 2 of 2 events replayed/));
  expect(stderr).toMatch(/\[#{30}\] 2 of 2\n$/);
  await receiver.received(4);
  expect(await json(['recoveries', 'list', id])).toMatchObject([{ status: 'completed', replayed: 2 }]);
});

test.concurrent('follow prints new deliveries and changes to old ones, each once', async () => {
  const { launch, api, tenant, addEndpoint, publishAndTry } = await newTenant();
  await addEndpoint('slow', 204, 500, 204);
  const [ended, waiting] = [await publishAndTry(), await publishAndTry()];
  const follow = launch(['deliveries', 'follow', '--tenant', tenant, '--status', 'delivered', '--json']);
  await follow.printed(/Following/);
  const fresh = await publishAndTry();
  await follow.printed(fresh.id);
  await api.post(`/v1/deliveries/${waiting.id}/retry`);
  await follow.printed(waiting.id);
  const { stdout } = await follow.kill('SIGINT');
  expect(jsonLines(stdout).map(({ id }) => id)).toEqual([fresh.id, waiting.id]);
  expect(ended.status).toBe('delivered');
});

test.concurrent('listen registers itself, verifies, fails as it is told, and deletes its endpoint', async () => {
  const { launch, api, tenant, publishAndTry } = await newTenant();
  const listen = launch(['listen', '--tenant', tenant, '--policy', 'quick', '--fail', '2', '--status', '503']);
  await listen.printed(/Listening on/);
  await publishAndTry({ id: 'one', data: { a: 1 } });
  await listen.printed(/answered 204/);
  const { code, stdout } = await listen.kill('SIGINT');
  expect(stdout).toMatch(
    /one {2}verified {2}answered 503\n {4}\{"id":"one".*\n.*request 2 {2}answered 503\n.*\n.*request 3/,
  );
  expect([code, (await api.get(`/v1/webhook-endpoints?tenant_id=${tenant}`)).data]).toEqual([0, []]);
});

test.concurrent("listen verifies any wire with its endpoint's secret, and refuses another's", async () => {
  const { launch, api, tenant } = await newTenant();
  const port = await freePort();
  const fields = { tenant_id: tenant, url: `http://127.0.0.1:${port}/`, policy: 'officehero' };
  const [own, other] = [
    await api.post('/v1/webhook-endpoints', fields),
    await api.post('/v1/webhook-endpoints', fields),
  ];
  for (const flags of [
    ['--endpoint', own.id],
    ['--secret', own.secret],
  ]) {
    const listen = launch(['listen', '--port', String(port), '--json', ...flags]);
    await listen.printed(/Listening on/);
    for (const { id } of [own, other]) await api.post(`/v1/webhook-endpoints/${id}/test`, {});
    expect(jsonLines((await listen.kill('SIGTERM')).stdout)).toMatchObject([
      { verified: true, status: 204 },
      { verified: false, status: 400, error: expect.stringContaining('No signature matches') },
    ]);
  }
});

test.concurrent('exit codes tell a refusal, a wrong command and a service that is down apart', async () => {
  const { run } = await newTenant();
  const list = ['deliveries', 'list'];
  expect(await run(list, { env: { HOOKLINE_API_KEY: 'wrong' } })).toMatchObject(
    saying(1, 'stderr', /^hookline: .*key.*\n$/),
  );
  expect(await run([...list, '--since', '01/02/2027'])).toMatchObject(saying(2, 'stderr', /how long ago/));
  expect(await run(['delivries'])).toMatchObject(saying(2, 'stderr', /Did you mean deliveries/));
  const down = await run([...list, '--server', `http://127.0.0.1:${await freePort()}`]);
  expect(down).toMatchObject(saying(3, 'stderr', /^hookline: Could not reach Hookline at .*\n$/));
});
