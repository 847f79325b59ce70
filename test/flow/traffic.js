const { startCluster } = require('../support/cluster');
const { startReceivers } = require('../support/receiver');
const { createScenario } = require('../support/scenario');
const { TEST_STORE, startService } = require('../support/service');
const { until } = require('../support/until');

const MODES = ['workflow', 'direct'];

/**
 * A receiver's answer that keeps count of its calls. While `isHolding` they stay open, until `letGo()`. The status is
 * what `statusFor(data, how many calls have had this data)` gives.
 */
function watchedAnswer({ isHolding, statusFor }) {
  const held = [];
  const watch = {
    /** The `data` of every call, in the order of arrival, and of those that are open now. */
    arrived: [],
    open: new Set(),
    mostOpen: 0,
    /** Calls that came while another with the same `data.key` was open. */
    overlaps: [],
    openCalls: (count) => until(() => watch.open.size === count, { everyMs: 10 }),
    hold: () => void (isHolding = true),
    letGo() {
      isHolding = false;
      for (const resume of held.splice(0)) resume();
    },
  };

  async function answer({ body }, response) {
    const { data } = JSON.parse(body);
    if ([...watch.open].some(({ key }) => key === data.key)) watch.overlaps.push(data);
    watch.arrived.push(data);
    watch.mostOpen = Math.max(watch.mostOpen, watch.open.add(data).size);
    response.on('close', () => watch.open.delete(data));
    // Long enough for a call too many to be seen beside this one.
    await new Promise((resume) => (isHolding ? held.push(resume) : setTimeout(resume, 15)));
    watch.open.delete(data);
    return statusFor(data, watch.arrived.filter(({ key, n }) => key === data.key && n === data.n).length);
  }
  return { watch, answer };
}

/** Limits and order must hold across processes too, and PostgreSQL is the store on which there can be several. */
const startDeployment = () => (TEST_STORE === 'postgres' ? startCluster({ workers: 2 }) : startService());

/** Shares a deployment among a block's tests. Gives a function that makes a scenario with a watched receiver on it. */
function useTraffic(start = startDeployment) {
  async function traffic(mode, endpoint, { isHolding = false, statusFor = () => 204, retryAfter = '100ms' } = {}) {
    const { watch, answer } = watchedAnswer({ isHolding, statusFor });
    const retry = { delays: [retryAfter, retryAfter], jitter: 0 };
    const policy = { first_attempt: mode, timeout: '1m', retry, disable: null };
    const scenario = await createScenario(traffic, { policy, endpoint, answers: [answer] });
    const { api, tenantId, path } = scenario;

    /** One event for each key, in one batch. The key `''` is none. Gives `{ eventId, id }` of each delivery. */
    let published = 0;
    async function publishKeys(keys) {
      const events = [...keys].map((key) => ({
        tenant_id: tenantId,
        type: 'order.changed',
        data: { key, n: published++ },
        ordering_key: key || undefined,
      }));
      const { data } = await api.post('/v1/events/batch', { events });
      return data.map(({ id, deliveries }) => ({ eventId: id, id: deliveries[0].id }));
    }

    function untilPending(check) {
      const probe = async () => {
        check((await api.get(`${path}/deliveries?status=pending&limit=250`)).data);
        return true;
      };
      return until(probe, { everyMs: 150 });
    }

    return {
      ...scenario,
      watch,
      publishKeys,
      publishMany: (count) => publishKeys(Array(count).fill('')),
      replay: ({ eventId }) => api.post(`${path}/deliveries/${eventId}/replay`),
      drained: () => untilPending((rows) => expect(rows).toEqual([])),
      /** Waits until exactly this many deliveries wait for the reason. */
      waiting: (count, reason) =>
        untilPending((rows) => expect(rows.filter((row) => row.waiting_for === reason)).toHaveLength(count)),
    };
  }

  beforeAll(async () => {
    [traffic.receivers, traffic.service] = await Promise.all([startReceivers(), start()]);
  });
  afterAll(async () => {
    await traffic.service?.stop();
    traffic.receivers?.close();
  });
  return traffic;
}

module.exports = { MODES, useTraffic };
