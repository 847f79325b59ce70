const { setTimeout: sleep } = require('node:timers/promises');
const { startHookline } = require('../senders');
const { sideBySide } = require('../side-by-side');
const { openTraffic, openWarmTraffic } = require('../traffic');
const { settle, startCpuClock } = require('../usage');

const ROUNDS = 3;
const EVENTS = 10_000;
const IDLE_POLLS = 1000;
/** What the client's iterator asks for. */
const WAIT_SECONDS = 55;
const IDLE_MS = 10_000;
const STORES = { sqlite: 'SQLite', postgres: 'PostgreSQL' };

const cpuMsOf = ({ cpuMs }) => cpuMs.sender + cpuMs.database;

const POLLING = { url: undefined, destination: { type: 'poll' } };

/** Polls in pages of 100 until `consumers.isStopped`, and counts each message once its acknowledgement is stored. */
async function consume({ call }, consumers, { id, token }, firstWait) {
  const poll = async (body) =>
    JSON.parse(await call('POST', `/v1/webhook-endpoints/${id}/poll`, body, { authorization: `Bearer ${token}` })).data;
  let page = await poll({ wait: firstWait });
  while (!consumers.isStopped) {
    const ack = page.map((message) => message.delivery_id);
    page = await poll({ limit: 100, ack, wait: ack.length > 0 ? 0 : WAIT_SECONDS });
    if (ack.length > 0) consumers.count(ack.length);
  }
}

/** `count` consumers of up to 100 polling endpoints. They stand in for the traffic's receiver. */
async function openPolling(hookline, { count, firstWait = () => 0 }) {
  const consumers = {
    delivered: 0,
    count(more) {
      consumers.delivered += more;
      consumers.lastDeliveredAt = performance.now();
    },
    async untilDelivered(target) {
      while (consumers.delivered < target) await sleep(20);
    },
  };
  const shape = { tenants: 10, endpointsEach: Math.ceil(Math.min(count, 100) / 10), receiver: consumers };
  const traffic = await openTraffic(hookline, { ...shape, ...POLLING });
  const endpoints = [];
  for (const id of traffic.endpointIds) {
    const rotated = await hookline.call('POST', `/v1/webhook-endpoints/${id}/poll-token/rotate`, {});
    endpoints.push({ id, token: JSON.parse(rotated).poll_token });
  }
  function start() {
    for (let at = 0; at < count; at++) {
      consume(hookline, consumers, endpoints[at % endpoints.length], firstWait(at / count)).catch((error) => {
        if (!consumers.isStopped) throw error;
      });
    }
  }
  return { ...traffic, start, stop: () => (consumers.isStopped = true) };
}

/** Times a backlog from the moment that its endpoints are resumed, so that pages are full and publishing costs nothing. */
async function drain({ call }, traffic, count) {
  const toAll = (verb) =>
    Promise.all(traffic.endpointIds.map((id) => call('POST', `/v1/webhook-endpoints/${id}/${verb}`, {})));
  await toAll('pause');
  await traffic.publish(count, { batch: 100 });
  return traffic.measure(count, () => toAll('resume'));
}

async function percentOfACore(ms) {
  await settle();
  const cpuSince = startCpuClock();
  await sleep(ms);
  const { sender, database } = cpuSince(ms / 100);
  return sender + database;
}

/** The same backlog of ten endpoints by HTTP with `direct` and by polling; then what long polls cost while nothing comes. */
module.exports = async function* polling(sized) {
  for (const [store, name] of Object.entries(STORES)) {
    const hookline = await startHookline({ store });
    const pushed = await openWarmTraffic(hookline, 'direct', sized);
    const pulled = await openPolling(hookline, { count: 10 });
    pulled.start();
    await drain(hookline, pulled, sized(4000));
    const measure = (traffic) => () => drain(hookline, traffic, sized(EVENTS));
    const medians = await sideBySide(ROUNDS, { pushed: measure(pushed), pulled: measure(pulled) });
    const [byHttp, byPolling] = [medians.pushed, medians.pulled].map((median) => median((run) => run.delivered));

    // Their first waits are spread out, so that they are renewed at the rate that they would be in the long run.
    const idle = await openPolling(hookline, {
      count: sized(IDLE_POLLS),
      firstWait: (share) => Math.ceil(1 + share * WAIT_SECONDS),
    });
    const without = await percentOfACore(IDLE_MS / 2);
    idle.start();
    const withPolls = await percentOfACore(IDLE_MS);
    yield {
      Store: name,
      'HTTP, delivered/s': byHttp,
      'Polling, acknowledged/s': byPolling,
      Ratio: byPolling / byHttp,
      'HTTP, CPU ms each': medians.pushed(cpuMsOf),
      'Polling, CPU ms each': medians.pulled(cpuMsOf),
      'Idle, % of a core': without,
      'Added by 1,000 long polls, %': withPolls - without,
    };
    for (const traffic of [pulled, idle]) traffic.stop();
    await hookline.stop();
  }
};
