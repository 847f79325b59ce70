// A store that an earlier version left, with deliveries asleep, is opened by this one and a Temporal that knows nothing.
const fs = require('node:fs');
const path = require('node:path');
const { gunzipSync } = require('node:zlib');
const { Webhook } = require('standardwebhooks');
const { loadEndpoints, writeEndpoint } = require('../../dist/core/store/queries/endpoints/endpoints');
const { MIGRATIONS } = require('../../dist/core/store/migrations/migrate');
const { openStore } = require('../../dist/core/store/store');
const { hookline } = require('../data/command');
const { useStores, write } = require('../store/stores');
const { startReceivers } = require('../support/receiver');
const { startService } = require('../support/service');
const { until } = require('../support/until');
const { fixture, recordedVersions } = require('./fixtures');

const stores = useStores();
const contentsOf = (version) => require(fixture(version, 'store.json'));

const SOURCES = {
  async 'its SQLite file'(version, env) {
    const sqlitePath = path.join(env.HOOKLINE_DATA_DIR, 'hookline.db');
    fs.writeFileSync(sqlitePath, gunzipSync(fs.readFileSync(fixture(version, 'store.db.gz'))));
    return { sqlitePath };
  },
  async 'its backup, on PostgreSQL'(version, env) {
    const location = await stores.newLocation('postgres');
    const settings = { ...env, DATABASE_URL: location.databaseUrl };
    expect(await hookline(['restore', fixture(version, 'store.backup.gz')], settings)).toMatchObject({ code: 0 });
    return location;
  },
};

/** The recorded receivers' port may be anybody's by now, so the endpoints get ours before anything is sent. */
async function redirect(location, key, urlsById) {
  const { db, cipher } = await openStore(location, key);
  const endpoints = await loadEndpoints(db, cipher, Object.keys(urlsById));
  await write(db, (tx) => {
    for (const it of endpoints)
      writeEndpoint(tx, cipher, { ...it, receiver: { ...it.receiver, url: urlsById[it.id] } }, '');
  });
  await db.close();
}

test('the present format has a recorded store', () => {
  expect(recordedVersions().map((version) => contentsOf(version).format)).toContain(MIGRATIONS.length);
});

const cases = recordedVersions().flatMap((version) => Object.keys(SOURCES).map((source) => [version, source]));

test.concurrent.each(cases)('the sleeping deliveries of %s go on from %s', async (version, source) => {
  const { encryption_key, tenants } = contentsOf(version);
  const env = {
    HOOKLINE_DATA_DIR: stores.newPath(),
    HOOKLINE_ENCRYPTION_KEY: encryption_key,
    HOOKLINE_RETENTION: '3650d',
  };
  fs.mkdirSync(env.HOOKLINE_DATA_DIR);
  const location = await SOURCES[source](version, env);
  const receivers = await startReceivers();
  const receiverOf = Object.fromEntries(tenants.map(({ endpoint_id }) => [endpoint_id, receivers.add(204)]));
  await redirect(
    location,
    encryption_key,
    Object.fromEntries(Object.entries(receiverOf).map(([id, it]) => [id, it.url])),
  );

  const service = await startService({ env: { ...env, DATABASE_URL: location.databaseUrl } });
  try {
    for (const tenant of tenants) {
      const api = service.apiAs(tenant.api_key);
      await until(async () => (await api.get('/v1/deliveries?status=pending')).data.length === 0);
      const { requests } = receiverOf[tenant.endpoint_id];
      const verified = requests.map(({ body, headers }) => new Webhook(tenant.secret).verify(body, headers));
      expect(verified.map(({ id }) => id)).toEqual(tenant.pending_events);
      expect(requests[0].body).toBe(tenant.sleeping_body);
      expect(await api.get(`/v1/deliveries/${tenant.sleeping}`)).toMatchObject({
        status: 'delivered',
        attempts: [
          { number: 1, response_status: 503 },
          { number: 2, response_status: 204 },
        ],
      });
      expect(await api.get(`/v1/deliveries/${tenant.delivered}`)).toMatchObject({
        status: 'delivered',
        attempt_count: 1,
      });
    }
  } finally {
    await service.stop();
    receivers.close();
  }
});
