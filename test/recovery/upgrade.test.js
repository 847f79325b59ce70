// Deliveries and recoveries as release 0.1.0 stored them.
const { MIGRATIONS, migrate } = require('../../dist/core/store/migrations/migrate');
const { summarize } = require('../../dist/core/domain/recovery/summary');
const { listDeliveries } = require('../../dist/core/store/queries/deliveries/delivery-log');
const { bookmarksOf } = require('../../dist/core/store/queries/recoveries/bookmarks');
const { dueRecoveries } = require('../../dist/core/store/queries/recoveries/recoveries');
const { sql } = require('../../dist/core/store/sql');
const { DIALECTS, useStores, write } = require('../store/stores');

const stores = useStores();

/** Its id, event, status, the delivery that it replays, and the `recovered_by` that it must get. */
const DELIVERIES = [
  ['dlv_01', 'made-good', 'dead', null, 'dlv_03'],
  ['dlv_02', 'made-good', 'failed', 'dlv_01', 'dlv_03'],
  ['dlv_03', 'made-good', 'delivered', 'dlv_02', null],
  ['dlv_04', 'made-good', 'dead', 'dlv_03', null],
  ['dlv_05', 'lost', 'exhausted', null, null],
  ['dlv_06', 'lost', 'dead', 'dlv_05', null],
  ['dlv_07', 'arrived', 'delivered', null, null],
  ['dlv_08', 'arrived', 'dead', 'dlv_07', null],
];

test.each(DIALECTS)(
  'old replays make their events good, and a running recovery keeps its place (%s)',
  async (dialect) => {
    const db = await stores.database(await stores.newLocation(dialect));
    await migrate(db, MIGRATIONS.slice(0, 1));
    await write(db, (tx) => {
      for (const [id, event, status, replayOf] of DELIVERIES) {
        tx.run(sql`
        insert into deliveries (
          id, event_id, status, replay_of, tenant_id, endpoint_id, event_seq, event_type, contains_pii, data_length,
          envelope, policy_version, attempt_count, claim_count, has_workflow
        ) values (${id}, ${event}, ${status}, ${replayOf}, 'default', 'ep_1', 1, 'a.b', 0, 2, 1, 'v', 1, 1, 0)`);
      }
      tx.run(sql`
      insert into recoveries values ('rec_1', 'default', 'ep_1', 0, 9, 0, '["*"]', 'running', 5, 2, 0, 'dlv_05', 9, null)`);
    });
    await migrate(db);

    const rows = await db.all(sql`select recovered_by from deliveries order by id`);
    expect(rows.map((row) => row.recovered_by)).toEqual(DELIVERIES.map((it) => it[4]));
    expect((await listDeliveries(db, { status: 'missed' }, { limit: 10 })).rows).toMatchObject([{ id: 'dlv_05' }]);
    const [recovery] = await dueRecoveries(db, 0, 1);
    expect(recovery).toMatchObject({ select: 'missed', through: 9, has_old_run: 1, visited_id: null });
    expect(summarize(recovery)).toBe('2 of 5 events replayed: 2 sent before outcomes were counted.');
    expect(await bookmarksOf(db, 'rec_1', '', 10)).toMatchObject([{ endpoint_id: 'ep_1', position: 'dlv_05' }]);
  },
);
