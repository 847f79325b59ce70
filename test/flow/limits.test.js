const { setTimeout: sleep } = require('node:timers/promises');
const { MODES, useTraffic } = require('./traffic');

const TOKEN = { status: 200, body: '{"access_token":"late"}' };
const failingOnce = (_, call) => (call === 1 ? 503 : 204);

/**
 * The shortest time that `count + 1` calls in a row took. It runs from the first one's start, by the log, to the last
 * one's arrival, so that a receiver that notes a call late cannot make it look shorter than it was.
 */
async function tightestSpanMs({ api, path, receiver }, count) {
  const { data } = await api.get(`${path}/deliveries?limit=250`);
  const details = await Promise.all(data.map(({ id }) => api.get(`/v1/deliveries/${id}`)));
  const starts = details.flatMap(({ attempts }) => attempts.map((it) => Date.parse(it.started_at))).sort();
  return Math.min(...receiver.requests.slice(count).map(({ at }, index) => at - starts[index]));
}

const traffic = useTraffic();

describe('max_in_flight', () => {
  test.concurrent.each(MODES)('is filled, and holds for retries, replays and a recovery (%s)', async (mode) => {
    const statusFor = ({ n }, call) => (n < 3 && call <= 3 ? 503 : failingOnce(null, call));
    const flow = await traffic(mode, { max_in_flight: 3 }, { isHolding: true, statusFor });
    const deliveries = await flow.publishMany(6);
    await flow.watch.openCalls(3);
    await flow.waiting(3, 'max_in_flight');
    flow.watch.letGo();
    await flow.drained();

    flow.watch.hold();
    await flow.api.post(`${flow.path}/recoveries`, { since: '2020-01-01T00:00:00Z' });
    await Promise.all(deliveries.slice(-2).map(flow.replay));
    await flow.watch.openCalls(3);
    await flow.waiting(2, 'max_in_flight');
    flow.watch.letGo();
    await flow.drained();

    expect([flow.watch.mostOpen, flow.watch.arrived.length]).toEqual([3, 3 * 3 + 3 * 2 + 3 + 2]);
  });

  test.concurrent.each(MODES)('applies to the backlog when it is raised or lowered (%s)', async (mode) => {
    const { api, path, watch, ...flow } = await traffic(mode, { max_in_flight: 1 }, { isHolding: true });
    await flow.publishMany(10);
    await watch.openCalls(1);

    await api.patch(path, { max_in_flight: 4 });
    await watch.openCalls(4);
    await api.patch(path, { max_in_flight: 2 });
    watch.letGo();
    watch.mostOpen = 0;
    await flow.drained();

    expect(watch.mostOpen).toBeLessThanOrEqual(2);
  });

  test.concurrent.each(MODES)('counts a cancelled call until it ends (%s)', async (mode) => {
    const flow = await traffic(mode, { max_in_flight: 1 }, { isHolding: true });
    const [first] = await flow.publishMany(2);
    await flow.watch.openCalls(1);

    await flow.api.post(`/v1/deliveries/${first.id}/cancel`);
    await flow.waiting(1, 'max_in_flight');
    flow.watch.letGo();
    await flow.drained();

    expect([flow.watch.mostOpen, flow.watch.arrived.length]).toEqual([1, 2]);
  });
});

describe('rate_limit', () => {
  test.concurrent.each(MODES)('holds in every stretch, over retries and replays (%s)', async (mode) => {
    const flow = await traffic(mode, { rate_limit: { count: 4, per: '400ms' } }, { statusFor: failingOnce });

    const deliveries = await flow.publishMany(7);
    await flow.drained();
    await Promise.all(deliveries.slice(0, 5).map(flow.replay));
    await flow.drained();

    expect(flow.receiver.requests).toHaveLength(7 * 2 + 5);
    expect(await tightestSpanMs(flow, 4)).toBeGreaterThanOrEqual(400);
  });

  test.concurrent.each(MODES)('yields to nothing but an edit, and uses no attempt (%s)', async (mode) => {
    const { api, path, watch, ...flow } = await traffic(mode, { rate_limit: { count: 2, per: '1h' } });
    const deliveries = await flow.publishMany(5);
    await Promise.all(deliveries.slice(0, 2).map(({ id }) => flow.ended(id)));

    await flow.replay(deliveries[0]);
    await api.post(`/v1/deliveries/${deliveries[4].id}/retry`);
    await api.post(`${path}/pause`);
    await flow.waiting(4, 'endpoint');
    await api.post(`${path}/resume`);
    await flow.waiting(4, 'rate_limit');
    expect(watch.arrived).toHaveLength(2);

    await api.patch(path, { rate_limit: { count: 4, per: '1h' } });
    await flow.receiver.received(4);
    await flow.waiting(2, 'rate_limit');
    expect(
      watch.arrived
        .slice(2)
        .map(({ n }) => n)
        .sort(),
    ).toEqual([0, 4]);

    await api.patch(path, { rate_limit: null });
    expect(await flow.ended(deliveries[3].id)).toMatchObject({ status: 'delivered', attempt_count: 1 });
  });

  test.concurrent.each(MODES)('holds for calls that a slow token has kept back (%s)', async (mode) => {
    let issue;
    const issued = new Promise((resolve) => (issue = resolve));
    // Each worker asks for a token of its own.
    const tokenServer = traffic.receivers.add(() => issued);
    const oauth2 = { token_url: tokenServer.url, client_id: 'shop', client_secret: 'secret' };
    const flow = await traffic(mode, { oauth2, rate_limit: { count: 2, per: '200ms' } });
    await flow.publishMany(6);
    await tokenServer.received(1);
    // The window passes three times over, and must let no more go.
    await sleep(600);
    await flow.waiting(4, 'rate_limit');

    const issuedAt = Date.now();
    issue(TOKEN);
    const requests = await flow.receiver.received(6);

    expect(requests[2].at - issuedAt).toBeGreaterThanOrEqual(200);
    expect(requests[4].at - issuedAt).toBeGreaterThanOrEqual(400);
  });

  test.concurrent.each(MODES)('does not wait for the answers of a slow receiver (%s)', async (mode) => {
    const flow = await traffic(mode, { rate_limit: { count: 2, per: '200ms' } }, { isHolding: true });
    await flow.publishMany(6);

    await flow.watch.openCalls(6);
    flow.watch.letGo();
    await flow.drained();

    expect(flow.receiver.requests).toHaveLength(6);
    expect(await tightestSpanMs(flow, 2)).toBeGreaterThanOrEqual(200);
  });
});
