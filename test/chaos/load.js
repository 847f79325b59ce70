const { setTimeout: sleep } = require('node:timers/promises');
const { until } = require('../support/until');

const MODES = ['direct', 'workflow'];
const RETRY_DELAYS = ['1s', '2s'];
/** Under `direct`, only a wait of more than 10 s is spent in a workflow. */
const PATIENT_DELAYS = ['11s', '1s'];
const MOST_ATTEMPTS = RETRY_DELAYS.length + 1;

/** How long a wave's publishing lasts when nothing holds it up. */
const WAVE_MS = 1500;
const LARGEST_BATCH = 10;
const BULK_PUBLISHERS = 4;
const ORDERING_KEYS = ['a', 'b', 'c'];
/** A wave's deliveries for each endpoint with a limit: more at once than the limit lets through. */
const LIMITED_SHARE = 6;
/** A wave's transactions on the application's outbox, of which every third is rolled back. */
const RELAYED_TRANSACTIONS = 9;
const FLAKY_SHARE = 0.03;

/** Each mode's endpoints. The two that take `steady` never fail, and one failure charged to them would disable them. */
const ENDPOINTS = [
  { name: 'steady-1', type: 'steady', holdMs: 0 },
  { name: 'steady-2', type: 'steady', holdMs: 50 },
  { name: 'flaky', type: 'flaky', holdMs: 10 },
  { name: 'patient', type: 'patient', holdMs: 10 },
  { name: 'capped', type: 'capped', holdMs: 40, limits: { max_in_flight: 2 } },
  { name: 'limited', type: 'limited', holdMs: 0, limits: { rate_limit: { count: 5, per: '1s' } } },
  { name: 'ordered', type: 'ordered', holdMs: 10, limits: { ordered: true } },
];

/** A batch of `events` to all of these has more deliveries than Hookline writes in one commit. */
const WIDE = {
  events: 100,
  endpoints: Array.from({ length: 11 }, (_, at) => ({ name: `wide-${at + 1}`, type: 'wide', holdMs: 0 })),
};

/** Makes a tenant named for the mode, with its policies and endpoints. Each endpoint has a host name of its own. */
async function setUp(mode, { deployment: { api, names }, receivers, ledger }) {
  const retry = { delays: RETRY_DELAYS, jitter: 0 };
  // A probe would repeat an attempt's number, so the circuit breaker has a fault and endpoints of its own.
  const rules = { first_attempt: mode, wire: 'officehero', timeout: '10s', retry, circuit_breaker: null };
  await api.put(`/v1/policies/${mode}`, rules);
  await api.put(`/v1/policies/${mode}-patient`, { extends: mode, retry: { delays: PATIENT_DELAYS } });
  await api.put(`/v1/policies/${mode}-strict`, { extends: mode, disable: { consecutive_failures: 1 } });
  await api.post('/v1/tenants', { id: mode });
  for (const { name: kind, type, holdMs, limits } of [...ENDPOINTS, ...(mode === 'direct' ? WIDE.endpoints : [])]) {
    const name = `${mode}/${kind}`;
    const host = `${kind}.${mode}.test`;
    names.set(host, '127.0.0.1');
    const url = receivers.add(ledger.receiverFor(name, holdMs)).url.replace('127.0.0.1', host);
    const policy = { steady: `${mode}-strict`, patient: `${mode}-patient` }[type] ?? mode;
    const endpoint = { tenant_id: mode, url, policy, event_types: [type], ...limits };
    ledger.endpoints.set((await api.post('/v1/webhook-endpoints', endpoint)).id, { name, mode, ...limits });
  }
}

/** Publishers that behave as real ones should: each repeats a call, under the same ids, until it is accepted. */
async function createLoad({ deployment, receivers, ledger, random }) {
  for (const mode of MODES) await setUp(mode, { deployment, receivers, ledger });
  let published = 0;
  let requests = 0;

  function eventFor(mode, type, { failures = 0, key } = {}) {
    const place = published++;
    return { id: `event-${place}`, tenant_id: mode, type, ordering_key: key, data: { failures, key, place } };
  }

  async function tryToPublish(events) {
    const { api } = deployment.apis[requests++ % deployment.apis.length];
    const startedAt = Date.now();
    const { status, body, text } = await (events.length === 1
      ? api.request('POST', '/v1/events', events[0])
      : api.request('POST', '/v1/events/batch', { events }));
    if (status === 202) return events.length === 1 ? [body] : body.data;
    ledger.refusals.push({ status, tookMs: Date.now() - startedAt });
    throw new Error(`Publishing answered ${status}: ${text}`);
  }

  async function publish(events) {
    const answers = await until(() => tryToPublish(events), { timeoutMs: 300_000, everyMs: 200 });
    for (const [at, { id: event_id, data }] of events.entries()) {
      for (const { id, endpoint_id } of answers[at].deliveries) {
        ledger.deliveries.set(id, { id, endpoint_id, event_id, failures: data.failures });
      }
    }
    return answers.flatMap(({ deliveries }) => deliveries.map(({ id }) => id));
  }

  /** One call after another, evenly over the wave. */
  async function publishInTurn(batches) {
    const startedAt = Date.now();
    for (const [at, events] of batches.entries()) {
      await sleep(Math.max(0, startedAt + (WAVE_MS * (at + 0.5)) / batches.length - Date.now()));
      await publish(events);
    }
  }

  /** Publishes through the relays, to the ordered endpoint. The audit finds any event of a row but the first. */
  async function publishThroughOutbox() {
    const { outbox } = deployment.relays;
    const committed = [];
    const client = await outbox.pool.connect();
    for (let at = 1; at <= RELAYED_TRANSACTIONS; at++) {
      const { id: tag, ...event } = eventFor('direct', 'ordered', { key: 'relayed' });
      await sleep(WAVE_MS / RELAYED_TRANSACTIONS);
      await client.query('begin');
      await outbox.insert([{ ...event, tags: [tag] }], client);
      await client.query(at % 3 === 0 ? 'rollback' : 'commit');
      if (at % 3 !== 0) committed.push(tag);
    }
    client.release();
    const patiently = (probe) => until(probe, { timeoutMs: 300_000, everyMs: 200 });
    const list = async (path) => (await patiently(() => deployment.api.get(`${path}&tenant_id=direct`))).data;
    await patiently(outbox.isDrained);
    for (const tag of committed) {
      const [event] = await list(`/v1/events?tag=${tag}`);
      const [delivery] = event ? await list(`/v1/deliveries?event_id=${event.id}`) : [];
      if (delivery) ledger.deliveries.set(delivery.id, { ...delivery, failures: 0 });
      else ledger.complaints.push(`The outbox's row for ${tag} was committed, and has no delivery.`);
    }
  }

  function inBatches(events) {
    const batches = [];
    while (events.length > 0) batches.push(events.splice(0, random.pick([1, 1, LARGEST_BATCH])));
    return batches;
  }

  /** For each publisher, its batches. An ordering key has one publisher, so `place` is the order of acceptance. */
  function planWave(mode, deliveries) {
    const make = (count, type, choose) =>
      Array.from({ length: Math.ceil(count) }, () => eventFor(mode, type, choose?.()));
    const rarely = () => Number(random.below(10) === 0);
    const flaky = make(deliveries * FLAKY_SHARE, 'flaky', () => ({ failures: random.between(1, MOST_ATTEMPTS) }));
    const steadyCount = Math.max(1, deliveries - flaky.length - 3 * LIMITED_SHARE) / 2;
    return [
      ...Array.from({ length: BULK_PUBLISHERS }, () => inBatches(make(steadyCount / BULK_PUBLISHERS, 'steady'))),
      inBatches(flaky),
      [make(LIMITED_SHARE, 'capped', () => ({ failures: rarely() }))],
      [make(LIMITED_SHARE, 'limited', () => ({ failures: rarely() }))],
      ...ORDERING_KEYS.map((key) =>
        inBatches(make(LIMITED_SHARE / ORDERING_KEYS.length, 'ordered', () => ({ key, failures: rarely() }))),
      ),
    ];
  }

  return {
    /** Publishes at least this many deliveries in each mode, and resolves once all are accepted. */
    wave: (deliveries) =>
      Promise.all([
        publishThroughOutbox(),
        ...MODES.flatMap((mode) => planWave(mode, deliveries[mode])).map(publishInTurn),
      ]),
    publishWideBatch: () => publish(Array.from({ length: WIDE.events }, () => eventFor('direct', 'wide'))),
    /** Publishes a delivery in each mode that will sleep in a workflow, and gives their ids. */
    publishSleepers: () => publish(MODES.map((mode) => eventFor(mode, 'patient', { failures: MOST_ATTEMPTS - 1 }))),
  };
}

module.exports = { createLoad, MODES, MOST_ATTEMPTS, WAVE_MS };
