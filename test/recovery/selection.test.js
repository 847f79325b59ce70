// Which events a recovery sends, and to which endpoints.
const { ruleActor } = require('../../dist/core/domain/actor');
const { ADMIN_KEY } = require('../../dist/core/domain/principal');
const { RESUMED_IN_A_STEP } = require('../../dist/core/operations/recovery/resume');
const { previewRecovery } = require('../../dist/core/operations/recovery/start');
const { changeStatus } = require('../../dist/core/operations/endpoints/status');
const { DIALECTS } = require('../store/stores');
const { numbered, since, useOutages } = require('./outage');

const start = useOutages();
const DAY = 86_400_000;

describe.each(DIALECTS)('on %s', (dialect) => {
  /** One event in each state. Nothing is left queued. */
  async function inEveryState(s) {
    const endpoint = await s.addEndpoint();
    const again = async (id, outcome) => s.decide([await endpoint.replay(id)], outcome);
    await endpoint.publish('dead', 'dead', 'dead-twice', 'made-good', 'being-replayed', 'erased');
    await endpoint.publish('failed', 'failed');
    await endpoint.publish('delivered', 'arrived', 'arrived-then-dead');
    await endpoint.publish('cancelled', 'cancelled');
    await endpoint.publish('sleeping', 'sleeping');
    await endpoint.publish('held', 'held');
    await again('dead-twice', 'dead');
    await again('made-good', 'delivered');
    await again('being-replayed', 'sleeping');
    await again('arrived-then-dead', 'dead');
    await s.api.delete('/v1/events/erased/content');
    return endpoint;
  }

  test.concurrent('missed takes each event whose deliveries all ended undelivered, once', async () => {
    const s = await start(dialect);
    const endpoint = await inEveryState(s);
    expect(await s.count()).toMatchObject({ total: 3, pending: 3, queued: 0, endpoints: 1 });
    expect(await s.recover()).toMatchObject({ status: 'completed', total: 3, replayed: 3, retried: 0, pending: 3 });
    expect(await endpoint.queuedEvents()).toEqual(['dead', 'dead-twice', 'failed']);
    expect(await s.count()).toMatchObject({ total: 0, queued: 3 });
  });

  test.concurrent('include_pending also brings forward what sleeps or is held, and reports on it', async () => {
    const s = await start(dialect);
    const endpoint = await inEveryState(s);
    const recovery = await s.recover({ include_pending: true });
    expect(recovery).toMatchObject({ replayed: 3, retried: 3, pending: 6, retrying: 0 });
    expect(await endpoint.queuedEvents()).toEqual(expect.arrayContaining(['sleeping', 'held', 'being-replayed']));
    await endpoint.decideQueued('delivered');
    expect(await s.read(recovery)).toMatchObject({ arrived: 6, pending: 0 });
  });

  test.concurrent('all takes every event that had a delivery and still has its data, once', async () => {
    const s = await start(dialect);
    const endpoint = await inEveryState(s);
    expect((await s.count({ select: 'all' })).total).toBe(10);
    expect(await s.recover({ select: 'all', include_pending: true })).toMatchObject({ replayed: 10, retried: 0 });
    const sent = await endpoint.queuedEvents();
    expect([new Set(sent).size, sent.includes('erased')]).toEqual([10, false]);
  });

  test.concurrent('never_sent gives a new endpoint the stored events that match it now, once', async () => {
    const s = await start(dialect);
    const old = await s.addEndpoint();
    const gold = { data: { tier: 'gold' }, tags: ['eu'] };
    const events = {
      wanted: gold,
      'other-type': { ...gold, type: 'user.created' },
      'other-tier': { ...gold, data: { tier: 'iron' } },
      'other-tag': { ...gold, tags: ['us'] },
      personal: { ...gold, contains_pii: true },
      erased: gold,
    };
    const given = Object.entries(events).map(([id, fields]) => ({ id, ...fields }));
    const [first] = await old.publish('delivered', ...given);
    await s.api.delete('/v1/events/erased/content');
    const fresh = await s.addEndpoint('default', {
      event_types: ['invoice.*'],
      tags: ['eu'],
      filter: { tier: 'gold' },
    });
    await fresh.publish('dead', { id: 'had-a-delivery', ...gold });

    const request = { select: 'never_sent', endpoint_id: fresh.id };
    expect((await s.count(request)).total).toBe(1);
    const [one, other] = [await s.begin(request), await s.begin(request)];
    await Promise.all([one, other].map(s.run));
    expect(await fresh.queued()).toMatchObject([{ event_id: 'wanted', replay_of: null, data_length: 15 }]);
    expect((await s.count(request)).total).toBe(0);
    const repeat = await s.api.post('/v1/events', { type: 'invoice.paid', ...given[0] });
    expect(repeat.deliveries).toEqual([first]);
  });

  test.concurrent.each(['missed', 'all', 'never_sent'])('event_types, tag and scopes narrow %s', async (select) => {
    const s = await start(dialect);
    const old = await s.addEndpoint('acme');
    const refund = { id: 'refund', type: 'refund.made', tags: ['order:1'] };
    await old.publish('dead', { id: 'tagged', tags: ['order:1'] }, 'plain', refund);
    const endpoint = select === 'never_sent' ? await s.addEndpoint('acme') : old;
    const { key } = await s.api.post('/v1/api-keys', { role: 'tenant', tenant_id: 'acme', scopes: ['refund.*'] });

    expect((await s.apiAs(key).post('/v1/recoveries', { since, select, dry_run: true })).total).toBe(1);
    expect((await s.count({ select, event_types: ['invoice.*'] })).total).toBe(2);
    expect((await s.count({ select, tag: 'order:1' })).total).toBe(2);
    const { id } = await s.recover({ select, tag: 'order:1', event_types: ['invoice.*'] });
    expect(await endpoint.queuedEvents()).toEqual(['tagged']);
    expect(await s.api.list('/v1/recoveries?tag=order:1')).toMatchObject([{ id }]);
    expect(await s.api.list('/v1/recoveries?tag=other')).toEqual([]);
  });

  test.concurrent('it spans all that the caller may see, and no more', async () => {
    const s = await start(dialect);
    const [one, two, other] = [await s.addEndpoint('acme'), await s.addEndpoint('acme'), await s.addEndpoint('zeta')];
    await one.publish('dead', 'a');
    await two.decideQueued('dead');
    await other.publish('dead', 'z');
    const acme = s.apiAs((await s.api.post('/v1/api-keys', { role: 'tenant', tenant_id: 'acme' })).key);

    expect(await s.count()).toMatchObject({ total: 3, endpoints: 3 });
    expect(await s.count({ tenant_id: 'acme' })).toMatchObject({ total: 2, endpoints: 2 });
    for (const fields of [{ tenant_id: 'zeta' }, { endpoint_id: other.id }])
      expect(await acme.refusal('POST', '/v1/recoveries', { since, ...fields })).toMatch(/^404/);
    const own = await s.run(await acme.post('/v1/recoveries', { since }));
    expect([own.tenant_id, own.replayed, await other.queued()]).toEqual(['acme', 2, []]);

    const wide = await s.recover();
    expect(wide).toMatchObject({ tenant_id: null, endpoint_id: null, replayed: 1 });
    expect(await s.api.list('/v1/recoveries')).toMatchObject([{ id: wide.id }, { id: own.id }]);
    expect(await acme.list('/v1/recoveries')).toMatchObject([{ id: own.id }]);
    for (const method of ['GET', 'DELETE'])
      expect(await acme.refusal(method, `/v1/recoveries/${wide.id}`)).toBe('404 not_found');
  });

  test.concurrent(
    'resume lifts only what a rule disabled in the period; other inactive endpoints are skipped',
    async () => {
      const s = await start(dialect);
      const names = ['longAgo', 'byRule', 'paused', 'byHand'];
      const its = {};
      for (const name of names) its[name] = await s.addEndpoint(name);
      const disable = ({ id }) => changeStatus(s.store, ruleActor('auto_no_success'), id, 'disabled');
      await disable(its.longAgo);
      s.skip(2 * DAY);
      for (const name of names) await its[name].publish('dead', name);
      await disable(its.byRule);
      await s.api.post(`${its.paused.path}/pause`);
      await s.api.post(`${its.byHand.path}/disable`);

      const request = { since: new Date(Date.now() + DAY).toJSON(), resume: true };
      const expected = { total: 1, resumed_endpoints: 1, skipped_endpoints: 3 };
      expect(await s.count({ ...request, resume: false })).toMatchObject({ total: 0, skipped_endpoints: 4 });
      expect(await s.count(request)).toMatchObject(expected);
      expect((await s.api.get(its.byRule.path)).status).toBe('disabled');
      expect(await s.api.refusal('POST', `${its.paused.path}/recoveries`, request)).toBe('409 endpoint_not_active');

      expect(await s.recover(request)).toMatchObject({ ...expected, status: 'completed', replayed: 1 });
      const statuses = await Promise.all(names.map(async (name) => (await s.api.get(its[name].path)).status));
      expect(statuses).toEqual(['disabled', 'active', 'paused', 'disabled']);
      const [entry] = await s.api.list(`/v1/audit?target_id=${its.byRule.id}`);
      expect(entry).toMatchObject({ action: 'endpoint.resumed', actor: { type: 'admin_key' } });
    },
  );

  test.concurrent(
    'the request resumes only so many endpoints, and the workflow the rest, as the same actor',
    async () => {
      const s = await start(dialect);
      const count = 2 * RESUMED_IN_A_STEP + 1;
      const endpoints = [];
      for (const type of numbered(count, 'type')) {
        const endpoint = await s.addEndpoint('default', { event_types: [type] });
        await endpoint.publish('dead', { type });
        await changeStatus(s.store, ruleActor('auto_no_success'), endpoint.id, 'disabled');
        endpoints.push(endpoint);
      }
      const recovery = await s.begin({ resume: true });
      expect(recovery).toMatchObject({ total: count, resumed_endpoints: RESUMED_IN_A_STEP });
      // The oldest endpoint is resumed last, and misses one more event meanwhile.
      await endpoints[0].publish('dead', { type: 'type0' });
      s.skip(1000);
      const done = { status: 'completed', replayed: count + 1, resumed_endpoints: count, skipped_endpoints: 0 };
      expect(await s.run(recovery)).toMatchObject(done);
      const [entry] = await s.api.list(`/v1/audit?target_id=${endpoints[0].id}`);
      expect(entry).toMatchObject({ action: 'endpoint.resumed', actor: { type: 'admin_key' } });
    },
  );

  test.concurrent('the count names the oldest missed event, over separate outages', async () => {
    const s = await start(dialect);
    const endpoint = await s.addEndpoint('default', { ordered: true });
    const [oldest] = await endpoint.publish('dead', 'first');
    s.skip(20 * DAY);
    await endpoint.publish('delivered', 'between');
    await endpoint.publish('dead', 'second');
    const { created_at } = await s.delivery(oldest);
    expect(await s.count()).toMatchObject({ total: 2, oldest_at: created_at, ordered_endpoints: 1 });
    expect((await s.count({ until: created_at })).total).toBe(1);
  });

  test.concurrent.each(['missed', 'all', 'never_sent'])(
    '%s finds what was dated by a clock since put back',
    async (select) => {
      const s = await start(dialect);
      const old = await s.addEndpoint();
      s.skip(DAY);
      await old.publish('dead', 'tomorrow');
      s.skip(-DAY);
      await old.publish('dead', 'today');
      const endpoint = select === 'never_sent' ? await s.addEndpoint() : old;
      expect(await s.recover({ select })).toMatchObject({ total: 2, replayed: 2 });
      await endpoint.decideQueued('delivered');
      expect(await s.missed(`&endpoint_id=${endpoint.id}`)).toEqual([]);
    },
  );

  test.concurrent('counting goes through many endpoints and a long backlog in short statements', async () => {
    const s = await start(dialect);
    const endpoints = [];
    for (const tenant of numbered(55, 't')) endpoints.push(await s.addEndpoint(tenant));
    for (const endpoint of endpoints.slice(1)) await endpoint.publish('dead', 'one');
    for (const prefix of ['a', 'b', 'c']) await endpoints[0].publish('dead', ...numbered(900, prefix));

    const { all } = s.store.db;
    const sizes = [];
    const db = { ...s.store.db, all: (query) => all(query).then((rows) => (sizes.push(rows.length), rows)) };
    const count = await previewRecovery({ ...s.store, db }, ADMIN_KEY, { since: 0 });
    expect(count).toMatchObject({ total: 2754, endpoints: 55 });
    expect(Math.max(...sizes)).toBe(1000);
  });
});
