const { Webhook } = require('standardwebhooks');
const { DIALECTS, useStores } = require('../store/stores');
const { startReceivers } = require('../support/receiver');
const { createScenario } = require('../support/scenario');
const { startService } = require('../support/service');
const { until } = require('../support/until');
const { hookline } = require('./command');

const stores = useStores();
const NEW_KEY = 'another key, also of 32 characters or more';

test.concurrent.each([DIALECTS, DIALECTS.toReversed()])(
  'a backup of a running service on %s goes on on %s, under a new key and with a Temporal that knows nothing',
  async (from, to) => {
    const world = { receivers: await startReceivers(), service: await startService({ store: from }) };
    let moved;
    try {
      const policy = { extends: 'standard', retry: { delays: ['1h'], jitter: 0 } };
      const it = await createScenario(world, { policy, answers: [503, 204], ownerKey: {} });
      const sleeping = await it.publish();
      const { next_attempt_at } = await it.deliveryWhen(sleeping.deliveryId, { attempt_count: 1 });
      await it.api.post(`${it.path}/pause`);
      const held = [await it.publish()];

      let backup;
      const backingUp = hookline(['backup', '-'], world.service.settings).then((done) => (backup = done));
      await until(async () => held.push(await it.publish()) > 20 || backup, { everyMs: 100 });
      expect(await backingUp).toMatchObject({ code: 0 });
      await world.service.stop();

      const { HOOKLINE_ENCRYPTION_KEY } = world.service.settings;
      const env = { HOOKLINE_DATA_DIR: stores.newPath(), DATABASE_URL: (await stores.newLocation(to)).databaseUrl };
      const settings = { ...env, HOOKLINE_ENCRYPTION_KEY, HOOKLINE_NEW_ENCRYPTION_KEY: NEW_KEY };
      expect(await hookline(['restore', '-'], settings, { input: backup.stdout })).toMatchObject({ code: 0 });
      expect(await hookline(['change-key'], settings)).toMatchObject({ code: 0 });
      moved = await startService({ env: { ...env, HOOKLINE_ENCRYPTION_KEY: NEW_KEY } });

      const api = moved.apiAs(it.key.key);
      const path = `/v1/deliveries/${sleeping.deliveryId}`;
      expect(await api.get(path)).toMatchObject({ status: 'pending', attempt_count: 1, next_attempt_at });
      const stored = (await api.get('/v1/events?since=2000-01-01T00:00:00Z')).data.map(({ id }) => id);
      expect(stored).toEqual([sleeping, ...held].slice(0, Math.max(2, stored.length)).map(({ id }) => id));

      await api.post(`${it.path}/resume`);
      await api.post(`${path}/retry`);
      await until(async () => (await api.get('/v1/deliveries?status=delivered')).data.length === stored.length);
      const arrived = it.receiver.requests
        .slice(1)
        .map(({ body, headers }) => new Webhook(it.endpoint.secret).verify(body, headers).id);
      expect(arrived.toSorted()).toEqual(stored.toSorted());
    } finally {
      await Promise.all([world.service.stop(), moved?.stop()]);
      world.receivers.close();
    }
  },
);
