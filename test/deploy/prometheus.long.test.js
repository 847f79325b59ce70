// A real Prometheus scrapes an API and a worker, loads the alert rules, and answers the dashboard's queries.
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const YAML = require('yaml');
const dashboard = require('../../deploy/grafana/hookline.json');
const { spawnTethered } = require('../../dist/runtime/embedded-temporal/tethered-process');
const { startCluster } = require('../support/cluster');
const { freePort } = require('../support/free-port');
const { startReceivers } = require('../support/receiver');
const { createScenario } = require('../support/scenario');
const { until } = require('../support/until');

const RULES = path.join(__dirname, '../../examples/prometheus-alerts.yml');
const rules = YAML.parse(fs.readFileSync(RULES, 'utf8')).groups.flatMap((group) => group.rules);

async function startPrometheus(targets, key) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-prometheus-'));
  const config = {
    global: { scrape_interval: '2s', evaluation_interval: '2s' },
    rule_files: [RULES],
    scrape_configs: [{ job_name: 'hookline', authorization: { credentials: key }, static_configs: [{ targets }] }],
  };
  fs.writeFileSync(path.join(folder, 'prometheus.yml'), YAML.stringify(config));
  const address = `127.0.0.1:${await freePort()}`;
  const args = [
    '--config.file=prometheus.yml',
    '--storage.tsdb.path=data',
    `--web.listen-address=${address}`,
    '--log.level=error',
  ];
  const child = spawnTethered('prometheus', args, { cwd: folder });
  child.stderr.pipe(process.stderr);
  const closed = once(child, 'close');

  async function ask(route, parameters) {
    const { data, error } = await (
      await fetch(`http://${address}/api/v1/${route}?${new URLSearchParams(parameters)}`)
    ).json();
    if (error) throw new Error(error);
    return data;
  }
  async function stop() {
    child.kill('SIGKILL');
    await closed;
    fs.rmSync(folder, { recursive: true });
  }
  return { ask, stop };
}

let cluster, receivers, prometheus, monitorKey;

/** The series of a query, once it has any with a number. */
const seriesOf = (query) =>
  until(
    async () => {
      const { result } = await prometheus.ask('query', { query });
      if (!result.some(({ value }) => value[1] !== 'NaN')) throw new Error(`No data for ${query}`);
      return result;
    },
    { everyMs: 300 },
  );

beforeAll(async () => {
  [cluster, receivers] = await Promise.all([startCluster(), startReceivers()]);
  monitorKey = (await cluster.api.post('/v1/api-keys', { role: 'monitor' })).key;
  const targets = [...cluster.apis, ...cluster.workers].map(({ url }) => new URL(url).host);
  prometheus = await startPrometheus(targets, monitorKey);
  await seriesOf('count(up == 1) == 2');

  const policy = { retry: { delays: ['1s'] } };
  await (await createScenario({ service: cluster, receivers }, { policy, answers: [503, 204] })).deliver();
});

afterAll(async () => {
  await prometheus?.stop();
  await cluster?.stop();
  receivers?.close();
});

test.each(dashboard.panels.filter(({ targets }) => targets))('the panel $title has data', async ({ targets }) => {
  for (const { expr, legendFormat } of targets) {
    const [{ metric }] = await seriesOf(expr.replaceAll('$job', 'hookline').replaceAll('$__rate_interval', '10m'));
    expect(Object.keys(metric)).toEqual(expect.arrayContaining(legendFormat.match(/(?<=\{\{)\w+/g) ?? []));
  }
});

test('every rule is evaluated, reads series that exist, and stays quiet while all is well', async () => {
  await cluster.api.request('GET', '/v1/deliveries/none');
  const selectors = rules.flatMap(({ expr }) => expr.match(/hookline_\w+(\{.*?\})?/g));
  // No request has failed, so that one series is looked for with another status.
  for (const selector of new Set(selectors)) await seriesOf(selector.replace('"5.."', '"4.."'));

  await until(async () => {
    const evaluated = (await prometheus.ask('rules')).groups.flatMap((group) => group.rules);
    expect(evaluated).toMatchObject(rules.map(({ alert }) => ({ name: alert, health: 'ok', state: 'inactive' })));
    return true;
  });
});

test('requests are counted by their route, never by their path', async () => {
  await cluster.api.request('GET', '/v1/events/one-that-is-missing');
  await cluster.api.request('GET', '/v1/no-such-route');
  const [{ value }] = await seriesOf(
    'hookline_http_requests_total{method="GET", route="/v1/events/{id}", status="404"}',
  );
  expect(value[1]).toBe('1');
  expect((await cluster.api.request('GET', '/metrics')).text).not.toMatch(/one-that-is-missing|no-such-route/);
});

test("a worker gives its process's metrics alone, to the keys that may read the API's", async () => {
  const [worker] = cluster.workers;
  const publisherKey = (await cluster.api.post('/v1/api-keys', { role: 'publisher' })).key;
  const keys = [undefined, publisherKey, monitorKey, cluster.adminKey];
  const responses = await Promise.all(keys.map((key) => worker.apiAs(key).request('GET', '/metrics')));
  expect(responses.map(({ status }) => status)).toEqual([401, 403, 200, 200]);
  expect(responses[2].text).toContain('process_cpu_seconds_total');
  expect(responses[2].text).not.toContain('hookline_backlog');
});

test('the loss of the API is noticed, though the worker is still scraped', async () => {
  await cluster.apis[0].kill();
  expect(await seriesOf('ALERTS{alertname="HooklineDown"}')).toHaveLength(1);
});
