const { startReceiver } = require('../receiver');
const { countOf } = require('../report');
const { startHookline, storeRetryingPolicy, untilNonePending } = require('../senders');
const { medianMs } = require('../timing');
const { openTraffic } = require('../traffic');
const { settle } = require('../usage');

const FAN_OUT = 10;
const RUNS = 21;

/** `{name}` stands for a value from the oldest rows. The type `load.rare` is found only among those. */
const PATHS = [
  'deliveries',
  'deliveries?cursor={cursor}',
  'deliveries?tenant_id={tenant}',
  'deliveries?status=delivered',
  'deliveries?status=undelivered',
  'deliveries?status=pending',
  'deliveries?error_class=http_5xx',
  'deliveries?error_class=dns',
  'deliveries?event_type=load.rare',
  'deliveries?event_id={event}',
  'deliveries?since={start}&until={early}',
  'deliveries?tenant_id={tenant}&status=undelivered',
  'deliveries?tenant_id={tenant}&error_class=dns',
  'deliveries?tenant_id={tenant}&event_type=load.rare',
  'deliveries?status=undelivered&event_type=load.rare',
  'deliveries/{delivery}',
  'webhook-endpoints/{endpoint}/deliveries',
  'webhook-endpoints/{endpoint}/deliveries?status=undelivered',
  'webhook-endpoints/{endpoint}/deliveries?event_type=load.rare',
  'events',
  'events?tenant_id={tenant}&since={start}',
  'events?type=load.rare',
  'events?tenant_id={tenant}&type=load.rare',
  'events/{event}',
  'stats?range=1h',
  'stats?range=30d',
  'stats?range=24h&tenant_id={tenant}',
  'stats?range=24h&endpoint_id={endpoint}',
  'webhook-endpoints',
  'webhook-endpoints?attention=true',
  'webhook-endpoints?q=127',
  'webhook-endpoints/{endpoint}',
  'webhook-endpoints/{endpoint}/recoveries',
  'alerts?status=open',
  'tenants',
  'api-keys',
  'policies',
  'event-types',
];

async function oldestValues({ api }, start) {
  const { data, next_cursor } = await api.get('/v1/deliveries?limit=1');
  const [{ id, tenant_id, endpoint_id, event_id }] = data;
  const early = new Date().toISOString();
  return { delivery: id, tenant: tenant_id, endpoint: endpoint_id, event: event_id, cursor: next_cursor, start, early };
}

module.exports = async function* queries(sized) {
  const start = new Date().toISOString();
  const hookline = await startHookline();
  const receiver = await startReceiver({ answer: (seq) => (seq % 49 === 0 ? 503 : 204) });
  const policy = await storeRetryingPolicy(hookline, 'direct', { delays: [] });
  const traffic = await openTraffic(hookline, { receiver, policy, endpointsEach: FAN_OUT });

  let stored = 0;
  async function fillTo(deliveries, type) {
    await traffic.publish(Math.ceil((deliveries - stored) / FAN_OUT), { batch: 100, bytes: 100, type });
    stored = deliveries;
    await untilNonePending(hookline);
    await settle();
  }

  const [small, large] = [sized(10_000, 2000), sized(1_000_000, 4000)];
  await fillTo(small / 2, 'load.rare');
  const values = await oldestValues(hookline, start);
  const calls = PATHS.map((path) => {
    const url = `/v1/${path.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(values[name]))}`;
    return [`GET /v1/${path}`, () => hookline.call('GET', url)];
  });
  calls.push(['GET /metrics', () => hookline.call('GET', '/metrics')]);
  calls.push(['POST /v1/events', () => traffic.publish(1)]);

  async function timeCalls() {
    const times = [];
    for (const [, call] of calls) {
      await medianMs(RUNS, call); // Warms it up.
      times.push(await medianMs(RUNS, call));
    }
    return times;
  }

  await fillTo(small);
  const before = await timeCalls();
  await fillTo(large);
  const after = await timeCalls();
  for (const [n, [name]] of calls.entries()) {
    yield {
      Call: `\`${name}\``,
      [`ms at ${countOf(small)}`]: before[n],
      [`ms at ${countOf(large)}`]: after[n],
      Ratio: after[n] / before[n],
    };
  }
};
