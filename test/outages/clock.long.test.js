const { DAY, HOUR } = require('../../dist/core/domain/duration');
const { useScenarios } = require('../support/scenario');
const { createShiftedClock } = require('../support/shifted-clock');
const { until } = require('../support/until');

const clock = createShiftedClock();
const scenario = useScenarios({ env: clock.env, nodeArgs: clock.nodeArgs });
afterAll(clock.close);

/** Resolves once new events are dated by the clock as it is set. */
async function setClock(offsetMs) {
  const { api, publish, tenantId } = await scenario();
  clock.set(offsetMs);
  await until(async () => {
    const { id } = await publish();
    const { created_at } = await api.get(`/v1/events/${id}?tenant_id=${tenantId}`);
    return Math.abs(Date.parse(created_at) - Date.now() - offsetMs) < HOUR;
  });
}

test('after the clock is set a day ahead and back, limits, retries, rules and recoveries all go on', async () => {
  const since = new Date(Date.now() - HOUR).toISOString();
  await setClock(DAY);
  const inEachMode = (policy, options) =>
    Promise.all(
      ['workflow', 'direct'].map((first_attempt) => scenario({ policy: { ...policy, first_attempt }, ...options })),
    );
  const [limited, retried, failing, missed] = await Promise.all([
    inEachMode({}, { endpoint: { rate_limit: { count: 1, per: '3s' } } }),
    inEachMode({ retry: { delays: ['8s'] } }, { answers: [500, 204] }),
    inEachMode({ retry: null, disable: { no_success_for: '8s' } }, { answers: [500] }),
    inEachMode({ retry: null }, { answers: [500, 500, 204] }),
  ]);
  const publishTo = (all) => Promise.all(all.map(async (it) => ({ it, id: (await it.publish()).deliveryId })));
  await Promise.all([...failing, ...missed].map((it) => it.deliver()));
  const waiting = await publishTo([...limited, ...limited, ...limited, ...retried]);
  await until(() => [...limited, ...retried].every(({ receiver }) => receiver.requests.length > 0));

  await setClock(0);
  for (const { it, id } of waiting) expect((await it.ended(id)).status).toBe('delivered');
  for (const it of failing) await it.endpointWhen({ disabled_reason: 'auto_no_success' });
  for (const it of missed) {
    expect((await it.deliver()).status).toBe('dead');
    const counted = await it.api.post(`${it.path}/recoveries`, { since, dry_run: true });
    expect(counted.total).toBe(2);
  }
});
