const { until } = require('../support/until');
const { useCheckedScenarios } = require('./checked-scenarios');
const { ONE_ATTEMPT, RETRY_IN_AN_HOUR } = require('./short-policies');

const RETENTION_MS = 2000;

describe.each(['sqlite', 'postgres'])('retention on %s', (store) => {
  const scenario = useCheckedScenarios({ store, env: { HOOKLINE_RETENTION: `${RETENTION_MS}ms` } });
  const removed = (path) => until(async () => (await scenario.service.api.outcome('GET', path)) === '404 not_found');

  test.concurrent('an ended delivery goes once its time is up, and its event with it', async () => {
    const s = await scenario({ policy: ONE_ATTEMPT });
    const publishedAt = Date.now();
    const { id, deliveryId } = await s.publish();
    await removed(`/v1/deliveries/${deliveryId}`);
    expect(Date.now() - publishedAt).toBeGreaterThanOrEqual(RETENTION_MS);
    await removed(`/v1/events/${id}`);
    expect(s.receiver.requests).toHaveLength(1);
    expect(await s.api.outcome('POST', `${s.path}/deliveries/${id}/replay`)).toBe('404 not_found');
  });

  test.concurrent('an event with no delivery goes too, counted from its arrival', async () => {
    const s = await scenario({ endpoint: { event_types: ['none'] } });
    const publishedAt = Date.now();
    await removed(`/v1/events/${(await s.publish({ occurred_at: '2001-01-01' })).id}`);
    expect(Date.now() - publishedAt).toBeGreaterThanOrEqual(RETENTION_MS);
  });

  test.concurrent('a schedule longer than the retention keeps its payload, and is counted from its end', async () => {
    const s = await scenario({ policy: RETRY_IN_AN_HOUR, answers: [500, 200] });
    const { id } = await s.failOnce({ data: 'still here' });
    await removed(`/v1/events/${(await s.publish({ contains_pii: true })).id}`);
    expect((await s.api.get(`/v1/deliveries/${id}`)).attempts).toHaveLength(1);

    const retriedAt = Date.now();
    await s.api.post(`/v1/deliveries/${id}/retry`);
    expect(JSON.parse((await s.receiver.received(2))[1].body).data).toBe('still here');
    await removed(`/v1/deliveries/${id}`);
    expect(Date.now() - retriedAt).toBeGreaterThanOrEqual(RETENTION_MS);
  });
});
