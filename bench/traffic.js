const { setTimeout: sleep } = require('node:timers/promises');
const { startReceiver } = require('./receiver');
const { inParallel, quantile } = require('./timing');
const { settle, startCpuClock } = require('./usage');

const PUBLISHERS = 64;
const BATCH_PUBLISHERS = 4;
const TRICKLE_GAP_MS = 50;
const TRICKLE_GRACE_MS = 5000;

let lastTenant = 0;
let lastSeq = 0;

/**
 * Makes tenants whose endpoints all lead to one receiver, and gives the ways to send them events. Events go to the
 * tenants in turn. Any further option is a field of each endpoint.
 */
async function openTraffic(sender, { receiver, tenants = 10, endpointsEach = 1, ...fields } = {}) {
  receiver ??= await startReceiver();
  const tenantIds = Array.from({ length: tenants }, () => `tenant-${++lastTenant}`);
  const endpointIds = [];
  await inParallel(tenants, 16, (n) => sender.call('POST', '/v1/tenants', { id: tenantIds[n] }));
  await inParallel(tenants * endpointsEach, 16, async (n) => {
    const endpoint = { tenant_id: tenantIds[n % tenants], url: `${receiver.url}/${n}`, ...fields };
    endpointIds[n] = JSON.parse(await sender.call('POST', '/v1/webhook-endpoints', endpoint)).id;
  });

  /** An event's JSON, with about `bytes` of data. It is put together by hand to keep the driver light. */
  function nextEvent({ bytes = 1000, type = 'load.test', orderingKeys } = {}) {
    const seq = ++lastSeq;
    const key = orderingKeys ? `"ordering_key":"${Math.floor(seq / tenants) % orderingKeys}",` : '';
    const data = `{"seq":${seq},"pad":"${'x'.repeat(bytes - 24)}"}`;
    return `{"tenant_id":"${tenantIds[seq % tenants]}","type":"${type}",${key}"data":${data}}`;
  }

  /** Publishes as fast as the sender accepts: one event a call, or `batch` of them. */
  function publish(count, { batch, publishers = batch ? BATCH_PUBLISHERS : PUBLISHERS, ...shape } = {}) {
    if (!batch) return inParallel(count, publishers, () => sender.call('POST', '/v1/events', nextEvent(shape)));
    return inParallel(Math.ceil(count / batch), publishers, (n) => {
      const events = Array.from({ length: Math.min(batch, count - n * batch) }, () => nextEvent(shape));
      return sender.call('POST', '/v1/events/batch', `{"events":[${events}]}`);
    });
  }

  /** Runs `cause`, and waits for the `deliveries` that it makes. Both rates count from its start. */
  async function measure(deliveries, cause) {
    await settle();
    const target = receiver.delivered + deliveries;
    const cpuSince = startCpuClock();
    const startedMs = performance.now();
    const perSecond = (endedMs) => (1000 * deliveries) / (endedMs - startedMs);
    await cause();
    const accepted = perSecond(performance.now());
    await receiver.untilDelivered(target);
    return { accepted, delivered: perSecond(receiver.lastDeliveredAt), cpuMs: cpuSince(deliveries) };
  }

  const burst = (count, options) => measure(count * endpointsEach, () => publish(count, options));

  /**
   * Publishes at a steady pace, whatever the answers do, and times each event to its arrival. It sends `count`, and
   * goes on until `during` has resolved. One that is `missing` at the end counts with the time that it has waited.
   */
  async function trickle(count, during) {
    const sentAt = new Map();
    const waits = [];
    const calls = [];
    receiver.onDelivered = (seq) => {
      if (sentAt.has(seq)) waits.push(performance.now() - sentAt.get(seq));
      sentAt.delete(seq);
    };
    let isOver = false;
    const over = Promise.resolve(during).then(() => (isOver = true));
    while (calls.length < count || !isOver) {
      const event = nextEvent();
      sentAt.set(lastSeq, performance.now());
      calls.push(sender.call('POST', '/v1/events', event));
      await sleep(TRICKLE_GAP_MS);
    }
    await Promise.all([over, ...calls]);
    for (const giveUpAt = Date.now() + TRICKLE_GRACE_MS; sentAt.size > 0 && Date.now() < giveUpAt;) await sleep(20);
    receiver.onDelivered = null;
    for (const at of sentAt.values()) waits.push(performance.now() - at);
    return { p50: quantile(waits, 0.5), p99: quantile(waits, 0.99), max: quantile(waits, 1), missing: sentAt.size };
  }

  return { receiver, tenantIds, endpointIds, nextEvent, publish, measure, burst, trickle };
}

/** Ten healthy endpoints, after enough events for the code to be compiled and the connections open. */
async function openWarmTraffic(sender, policy, sized) {
  const traffic = await openTraffic(sender, { policy });
  await traffic.burst(sized(policy === 'workflow' ? 300 : 4000));
  await settle();
  return traffic;
}

module.exports = { openTraffic, openWarmTraffic };
