const assert = require('node:assert/strict');
const os = require('node:os');
const path = require('node:path');
const { historyToJSON } = require('@temporalio/common/lib/proto-utils');
const { startReceivers } = require('../support/receiver');
const { createScenario } = require('../support/scenario');
const { startService } = require('../support/service');
const { until } = require('../support/until');

const retrying = (delays, more) => ({ extends: 'standard', retry: { delays, jitter: 0 }, ...more });

/** Each case leads one workflow down some of its branches, and gives its handle. */
function casesOn(world) {
  const scenario = (options) => createScenario(world, options);
  const workflow = (kind, id) => world.service.temporal().workflow.getHandle(`${kind}-${id}`);
  const having = async (handle, attributes, count = 1) => {
    await until(async () => (await handle.fetchHistory()).events.filter((it) => it[attributes]).length >= count);
    return handle;
  };
  const asleep = (handle) => having(handle, 'timerStartedEventAttributes');
  const ended = (handle) => until(async () => (await handle.describe()).status.name !== 'RUNNING' && handle);

  async function delivery(answers, policy) {
    const it = await scenario({ answers, policy });
    const { deliveryId } = await it.publish();
    return { ...it, deliveryId, handle: workflow('delivery', deliveryId) };
  }

  /** Events published during a pause fail at once, and are what the recovery replays. */
  async function recovery(count, answers) {
    const it = await scenario({ answers, policy: 'officehero', endpoint: { max_in_flight: 1 } });
    await it.api.post(`${it.path}/pause`);
    const events = Array.from({ length: count }, () => ({ tenant_id: it.tenantId, type: 'invoice.paid', data: {} }));
    await it.api.post('/v1/events/batch', { events });
    await it.endpointWhen(({ backlog }) => backlog.pending === 0);
    await it.api.post(`${it.path}/resume`);
    const { id } = await it.api.post(`${it.path}/recoveries`, { since: '2000-01-01T00:00:00Z' });
    return workflow('recovery', id);
  }

  return {
    'delivery-at-once': async () => ended((await delivery([204])).handle),
    'delivery-retried': async () =>
      ended((await delivery([503, 429, 204], retrying(['50ms'], { on_429: { default_wait: '1s' } }))).handle),
    'delivery-asleep': async () => asleep((await delivery([503], retrying(['1h']))).handle),
    'delivery-direct-exhausted': async () =>
      ended((await delivery([503], retrying(['11s'], { first_attempt: 'direct' }))).handle),
    async 'delivery-to-a-slow-endpoint'() {
      const slowly = () => new Promise((resolve) => setTimeout(resolve, 1200, 204));
      const it = await delivery([slowly]);
      await ended(it.handle);
      return ended(workflow('delivery', (await it.publish()).deliveryId));
    },
    async 'delivery-hurried-then-cancelled'() {
      const { handle } = await delivery([503], retrying(['1h', '1h']));
      await (await asleep(handle)).signal('retryNow');
      await (await having(handle, 'timerStartedEventAttributes', 2)).cancel();
      return ended(handle);
    },
    async 'delivery-cancelled-by-the-api'() {
      const { api, deliveryId, handle } = await delivery([503], retrying(['1h']));
      await asleep(handle);
      await api.post(`/v1/deliveries/${deliveryId}/cancel`);
      return ended(handle);
    },
    async 'endpoint-failing'() {
      const { endpoint } = await delivery([503], retrying(['1h']));
      return asleep(workflow('endpoint', endpoint.id));
    },
    async 'endpoint-outage'() {
      const it = await delivery([503, 503, 204], retrying(['1h'], { circuit_breaker: { after: 1, min_wait: '1s' } }));
      await it.ended(it.deliveryId);
      const handle = workflow('endpoint', it.endpoint.id);
      await until(async () => (await handle.query('health')).circuit === 'closed');
      return handle;
    },
    async 'endpoint-disabled-signalled-deleted'() {
      const it = await delivery([410]);
      const handle = await having(workflow('endpoint', it.endpoint.id), 'activityTaskCompletedEventAttributes');
      for (const [signal, status] of [
        ['resume', 'active'],
        ['pause', 'paused'],
        ['disable', 'disabled'],
      ]) {
        await handle.signal(signal);
        await it.endpointWhen({ status });
      }
      await it.api.delete(it.path);
      return ended(handle);
    },
    'recovery-completed': async () => ended(await recovery(2, [204])),
    async 'recovery-waiting-then-cancelled'() {
      const handle = await asleep(await recovery(20, ['hang']));
      await handle.cancel();
      return ended(handle);
    },
  };
}

/** One event a line. A worker's identity, which also names its own task queue, holds the host's name. */
function withoutThisMachine(history) {
  const events = JSON.parse(historyToJSON(history), (key, value) => {
    if (key === 'stackTrace') return '';
    return typeof value === 'string' ? value.replaceAll(`@${os.hostname()}`, '@host') : value;
  }).events;
  const text = events.map((event) => `${JSON.stringify(event)}\n`).join('');
  const payloads = [...text.matchAll(/"data":"(.*?)"/g)].map(([, data]) => Buffer.from(data, 'base64').toString());
  for (const trace of [`@${os.hostname()}`, path.join(__dirname, '../../'), `${os.tmpdir()}/`]) {
    assert(![text, ...payloads].some((it) => it.includes(trace)), `A history holds ${trace}`);
  }
  return text;
}

/** Gives a file for each case. */
async function recordHistories() {
  const world = { receivers: await startReceivers(), service: await startService() };
  const files = {};
  try {
    for (const [name, lead] of Object.entries(casesOn(world))) {
      files[`${name}.jsonl`] = withoutThisMachine(await (await lead()).fetchHistory());
    }
    return files;
  } finally {
    await world.service.stop();
    world.receivers.close();
  }
}

module.exports = { recordHistories };
