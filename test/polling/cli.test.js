const { jsonLines, launchCli } = require('../cli/run-cli');
const { useScenarios } = require('../support/scenario');
const { until } = require('../support/until');
const { addPollingEndpoint, idsOf } = require('./polling-endpoint');

const scenario = useScenarios();

async function setUp(fields) {
  const { service } = scenario;
  const endpoint = await addPollingEndpoint(service, fields);
  const env = { HOOKLINE_URL: service.url, HOOKLINE_POLL_TOKEN: endpoint.poll_token };
  const backlog = async () => (await service.api.get(endpoint.path)).backlog;
  return { endpoint, backlog, poll: (...args) => launchCli(['poll', endpoint.id, ...args], { env }) };
}

test.concurrent('`hookline poll` needs only the token, and acknowledges what it prints and no more', async () => {
  const { endpoint, backlog, poll } = await setUp();
  const ids = await endpoint.publish(5);
  expect(idsOf(jsonLines((await poll('--json', '-n', '2').ended).stdout))).toEqual(ids.slice(0, 2));
  expect(await backlog()).toEqual({ pending: 3, queued: 3, in_flight: 0 });
  expect(idsOf(jsonLines((await poll('--json', '--until-empty').ended).stdout))).toEqual(ids.slice(2));

  const following = poll();
  await following.printed(/Ctrl-C/);
  await endpoint.publish([{ data: { amount: 4200 } }]);
  await following.printed(/"amount":4200/);
  expect((await following.kill('SIGINT')).code).toBe(0);
  expect((await backlog()).pending).toBe(0);
});

test.concurrent('`hookline poll` says why a replaced token does not work', async () => {
  const { endpoint, poll } = await setUp();
  const env = { HOOKLINE_URL: scenario.service.url, HOOKLINE_API_KEY: scenario.service.adminKey };
  expect((await launchCli(['endpoints', 'poll-token', endpoint.id], { env }).ended).stdout).toMatch(/^hlpoll_\S+\n$/);
  expect(await poll().ended).toMatchObject({ code: 1, stderr: expect.stringContaining('it was replaced') });
});

test.concurrent('a recovery offers again what was never acknowledged', async () => {
  const { api } = scenario.service;
  const { endpoint, backlog, poll } = await setUp({ policy: { retry: { delays: [] } } });
  await endpoint.publish(3);
  const missed = await endpoint.poll({ ack_within: '1s' });
  // On a busy machine a worker can stall, and a lease that runs out meanwhile uses no attempt.
  await until(async () => {
    const again = await endpoint.poll({ ack_within: '1s' });
    return again.length === 0 && (await backlog()).pending === 0;
  });

  const { id } = await api.post(`${endpoint.path}/recoveries`, { since: '2020-01-01' });
  const again = jsonLines((await poll('--json', '-n', '3').ended).stdout);
  expect(again.map(({ body }) => body).toSorted()).toEqual(missed.map(({ body }) => body).toSorted());
  await until(async () => (await api.get(`/v1/recoveries/${id}`)).arrived === 3);
});
