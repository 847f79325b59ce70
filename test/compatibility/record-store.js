const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { gzipSync } = require('node:zlib');
const Sqlite = require('libsql');
const prettier = require('prettier');
const { MIGRATIONS } = require('../../dist/core/store/migrations/migrate');
const { hookline } = require('../data/command');
const { startReceivers } = require('../support/receiver');
const { createScenario } = require('../support/scenario');
const { startService } = require('../support/service');

/** The store is opened at any later date, so nothing in it may depend on how long it has lain. */
const TIMELESS = {
  extends: 'standard',
  retry: { delays: ['15s', '15s'], jitter: 0 },
  disable: { no_success_for: null },
};

async function addSleeper(world, { policy, endpoint }) {
  const scenario = await createScenario(world, { policy, endpoint, answers: [204, 503], ownerKey: {} });
  const delivered = await scenario.deliver({ data: { n: 1 } });
  const sleeping = await scenario.publish({ data: { n: 2, text: 'Zoë 😀' } });
  await scenario.deliveryWhen(sleeping.deliveryId, (it) => it.attempt_count === 1 && it.workflow_id);
  const blocked = endpoint?.ordered ? [await scenario.publish({ data: { n: 3 } })] : [];
  return {
    api_key: scenario.key.key,
    endpoint_id: scenario.endpoint.id,
    secret: scenario.endpoint.secret,
    delivered: delivered.id,
    sleeping: sleeping.deliveryId,
    sleeping_body: scenario.receiver.requests[1].body,
    pending_events: [sleeping, ...blocked].map(({ id }) => id),
  };
}

/** Gives the files of a store that was stopped with deliveries asleep: as SQLite, as a backup, and what is in it. */
async function recordStore() {
  const world = { receivers: await startReceivers(), service: await startService() };
  const { service } = world;
  try {
    const tenants = await Promise.all([
      addSleeper(world, { policy: TIMELESS, endpoint: { ordered: true } }),
      addSleeper(world, { policy: { ...TIMELESS, first_attempt: 'direct' } }),
    ]);
    await service.kill('SIGTERM');

    const compact = path.join(service.dataDir, 'compact.db');
    const db = new Sqlite(path.join(service.dataDir, 'hookline.db'));
    const asleep = db.prepare(`select id from deliveries where stage = 'sleeping' and attempt_count = 1`).all();
    assert.equal(asleep.length, tenants.length, 'A retry came before the service had stopped: record again.');
    db.prepare('vacuum into ?').run([compact]);
    db.close();

    const backup = await hookline(['backup', '-'], service.settings);
    assert.equal(backup.code, 0, backup.said);
    const contents = { format: MIGRATIONS.length, encryption_key: service.settings.HOOKLINE_ENCRYPTION_KEY, tenants };
    const style = { ...(await prettier.resolveConfig(__filename)), parser: 'json' };
    return {
      'store.db.gz': gzipSync(fs.readFileSync(compact)),
      'store.backup.gz': backup.stdout,
      'store.json': await prettier.format(JSON.stringify(contents), style),
    };
  } finally {
    await service.stop();
    world.receivers.close();
  }
}

module.exports = { recordStore };
