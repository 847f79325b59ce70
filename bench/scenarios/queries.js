const { Client } = require('pg');
const { readSettings } = require('../../dist/runtime/settings/settings');
const { storeLocation } = require('../../dist/runtime/data-folder');
const { openDatabase } = require('../../dist/core/store/store');
const { startReceivers } = require('../../test/support/receiver');
const { fillStore } = require('../large-store');
const { countOf } = require('../report');
const { startHookline, untilNonePending } = require('../senders');
const { medianMs } = require('../timing');

const STORES = { sqlite: 'SQLite', postgres: 'PostgreSQL' };
const RUNS = 3;

const OTHER_PATHS = [
  'deliveries/{delivery}',
  'events/{event}',
  'stats?range=30d',
  'stats?range=24h&tenant_id=big',
  'webhook-endpoints?attention=true',
  'webhook-endpoints/{endpoint}',
  'alerts?status=open',
  'tenants',
];

/** Makes the tenants, endpoints and first delivery that `fillStore` builds on. */
async function prepare(hookline) {
  const { api } = hookline;
  const { url } = (await startReceivers()).add(204);
  const add = async (tenant_id) => (await api.post('/v1/webhook-endpoints', { url, tenant_id, policy: 'direct' })).id;
  const two = async (tenant) => [await add(tenant), await add(tenant)];
  for (const id of ['big', 'other', 'held']) await api.post('/v1/tenants', { id });
  await add('default');
  await api.post('/v1/events', { type: 'load.first', data: 'x'.repeat(100) });
  await untilNonePending(hookline);
  const endpoints = {
    invoices: await two('big'),
    orders: await two('big'),
    users: await two('other'),
    held: await add('held'),
  };
  await api.patch(`/v1/webhook-endpoints/${endpoints.held}`, { status: 'paused' });
  return endpoints;
}

async function fill(hookline, options) {
  await hookline.kill('SIGTERM');
  const given = Object.entries(hookline.settings).filter(([, value]) => value !== undefined);
  const location = storeLocation(readSettings(Object.fromEntries(given.map(([name, value]) => [name, String(value)]))));
  const db = await openDatabase(location);
  const period = await fillStore(db, options).finally(() => db.close());
  if (location.databaseUrl) {
    // What autovacuum would have done while the rows were published.
    const client = new Client(location.databaseUrl);
    await client.connect();
    await client.query('vacuum analyze').finally(() => client.end());
  }
  await hookline.start();
  return period;
}

/** For each list, its filters by name, each with the values to try: common, rare and absent ones. */
function filtersOf(endpoints, { startMs, endMs }, oldest) {
  const at = (share) => new Date(startMs + share * (endMs - startMs)).toISOString();
  const each = (name, ...values) => values.map((value) => `${name}=${encodeURIComponent(value)}`);
  const types = ['invoice.paid', 'order.made', 'load.rare'];
  const common = {
    '`tenant_id`': each('tenant_id', 'big', 'other', 'held'),
    '`since`, `until`': [`until=${at(0.001)}`, `since=${at(0.4)}&until=${at(0.5)}`, `since=${at(0.9)}`],
    '`tag`': each('tag', 'object:5', 'customer:7', 'absent'),
    '`tag` of 2 events in 5': each('tag', 'region:eu'),
  };
  return {
    deliveries: {
      ...common,
      '`endpoint_id`': each('endpoint_id', endpoints.invoices[0], endpoints.orders[1], endpoints.held),
      '`status`': each('status', 'delivered', 'undelivered', 'missed', 'pending', 'cancelled'),
      '`error_class`': each('error_class', 'http_5xx', 'timeout', 'dns'),
      '`event_type`': each('event_type', ...types),
      '`event_id`': each('event_id', oldest.event_id),
    },
    events: { ...common, '`type`': each('type', ...types) },
  };
}

/** For each filter, its slowest value alone, and its slowest value with any value of one other filter. */
async function timeList(timeOf, list, filters) {
  const slowest = async (queries) => {
    let most = 0;
    for (const query of queries) most = Math.max(most, await timeOf(`${list}?${query}`));
    return most;
  };
  const isBroadTag = (name) => name.startsWith('`tag` of');
  const names = Object.keys(filters);
  const times = {};
  for (const name of names) {
    // The broad tag has a row of its own, so that it does not hide the others' figures.
    const others = names.filter(
      (other) => other !== name && !isBroadTag(other) && !(isBroadTag(name) && other === '`tag`'),
    );
    const pairs = others.flatMap((other) =>
      filters[other].flatMap((second) => filters[name].map((first) => [first, second])),
    );
    times[`${list} by ${name}`] = [
      await slowest(filters[name]),
      await slowest(pairs.map((pair) => pair.toSorted().join('&'))),
    ];
  }
  return times;
}

async function measure(store, deliveries) {
  const hookline = await startHookline({ store });
  const endpoints = await prepare(hookline);
  const period = await fill(hookline, { deliveries, endpoints });
  const known = new Map();
  async function timeOf(path) {
    if (!known.has(path)) known.set(path, await medianMs(RUNS, () => hookline.call('GET', `/v1/${path}`)));
    return known.get(path);
  }
  const [oldest] = (await hookline.api.get('/v1/deliveries?event_type=load.rare&limit=1')).data;
  const tagged = await hookline.api.get('/v1/deliveries?tag=customer:7');
  if (tagged.data.length === 0) throw new Error('The store was filled without its tags.');
  const lists = {};
  for (const [list, filters] of Object.entries(filtersOf(endpoints, period, oldest))) {
    Object.assign(lists, await timeList(timeOf, list, filters));
  }
  const ids = { delivery: oldest.id, event: oldest.event_id, endpoint: endpoints.held };
  const others = {};
  for (const path of OTHER_PATHS) others[path] = await timeOf(path.replace(/{(\w+)}/, (_, name) => ids[name]));
  await hookline.stop();
  return { lists, others };
}

/** Times every filter of the two logs, alone and in pairs, on a large store of each kind. */
module.exports = async function* queries(sized) {
  const deliveries = sized(1_000_000, 2000);
  const results = [];
  for (const [store, name] of Object.entries(STORES)) results.push({ name, ...(await measure(store, deliveries)) });

  for (const list of Object.keys(results[0].lists)) {
    const cells = results.flatMap(({ name, lists }) => [
      [`${name}: ms alone`, lists[list][0]],
      [`${name}: ms in the slowest pair`, lists[list][1]],
    ]);
    yield { [`List, at ${countOf(deliveries)} deliveries`]: list, ...Object.fromEntries(cells) };
  }
  for (const path of OTHER_PATHS) {
    yield {
      Call: `\`GET /v1/${path}\``,
      ...Object.fromEntries(results.map(({ name, others }) => [`${name}: ms`, others[path]])),
    };
  }
};
