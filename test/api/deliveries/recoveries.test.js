const { until } = require('../../support/until');
const { idsOf, useCheckedScenarios } = require('../checked-scenarios');
const { ONE_ATTEMPT, RETRY_IN_AN_HOUR } = require('../short-policies');

const since = '2020-01-01';

const scenario = useCheckedScenarios();

const workflowOf = (id) => scenario.service.temporal().workflow.getHandle(`recovery-${id}`);

/** An endpoint that has missed `count` events, and whose receiver is well again. */
async function afterOutage(count, options) {
  const s = await scenario({ policy: ONE_ATTEMPT, answers: [500], ...options });
  const settled = () => until(async () => (await s.api.get(s.path)).backlog.pending === 0);
  const missed = count > 0 ? idsOf(await s.publishMany(count)) : [];
  await settled();
  s.receiver.answerWith(204);
  const start = (fields) => s.api.post(`${s.path}/recoveries`, { since, ...fields });
  const when = ({ id }, status) =>
    until(() =>
      s.api
        .get(`/v1/recoveries/${id}`)
        .then((it) => it.status === status && (status !== 'completed' || it.pending === 0) && it),
    );
  const replayed = async () =>
    (await s.api.list(`${s.path}/deliveries`)).flatMap((row) => (row.replay_of ? [row.event_id] : [])).toSorted();
  return { ...s, missed, settled, start, when, replayed };
}

test.concurrent('a dry run counts, and starts nothing', async () => {
  const s = await afterOutage(3);
  const { status, body } = await s.api.request('POST', `${s.path}/recoveries`, { since, dry_run: true });
  expect([status, body]).toMatchObject([200, { total: 3, pending: 0 }]);
  expect([await s.api.list(`${s.path}/recoveries`), await s.replayed()]).toEqual([[], []]);
});

test.concurrent('a recovery replays, once each, the events whose deliveries all ended undelivered', async () => {
  const s = await afterOutage(4);
  const [failedTwice, madeUpFor, erased, failedOnce] = s.missed;
  const replay = async (id) => s.ended((await s.api.post(`${s.path}/deliveries/${id}/replay`)).id);
  s.receiver.answerWith(500, 204);
  await replay(failedTwice);
  await replay(madeUpFor);
  await s.api.delete(`/v1/events/${erased}/content`);
  await s.deliver();
  const before = s.receiver.requests.length;

  const { status, body } = await s.api.request('POST', `${s.path}/recoveries`, { since });
  expect([status, body]).toMatchObject([202, { status: 'running', total: 2 }]);
  const completed = await s.when(body, 'completed');
  expect(completed).toMatchObject({ total: 2, replayed: 2 });
  expect(await s.api.list(`${s.path}/recoveries`)).toEqual([completed]);
  await s.settled();
  const sent = s.receiver.requests.slice(before).map(({ headers }) => headers['webhook-id']);
  expect(sent.toSorted()).toEqual([failedTwice, failedOnce].toSorted());
  expect((await s.start({ dry_run: true })).total).toBe(0);
});

test.concurrent('since and until bound it, both inclusive', async () => {
  const s = await afterOutage(0);
  s.receiver.answerWith(500);
  const [, from, to] = [await s.deliver(), await s.deliver(), await s.deliver(), await s.deliver()];
  await s.when(await s.start({ since: from.created_at, until: to.created_at }), 'completed');
  expect(await s.replayed()).toEqual([from.event_id, to.event_id]);
});

test.concurrent('a long recovery does not chase its own replays when they fail too', async () => {
  const s = await afterOutage(300);
  s.receiver.answerWith(500);
  const completed = await s.when(await s.start({ until: '2999-01-01' }), 'completed');
  expect(completed).toMatchObject({ total: 300, replayed: 300 });
  expect(await s.replayed()).toEqual(s.missed);
});

test.concurrent('two recoveries at once replay each event once between them', async () => {
  const s = await afterOutage(30);
  await Promise.all([1, 2].map(async () => s.when(await s.start(), 'completed')));
  expect(await s.replayed()).toEqual(s.missed);
});

test.concurrent('pending deliveries are left alone, or retried now if asked', async () => {
  const s = await afterOutage(0, { policy: RETRY_IN_AN_HOUR });
  s.receiver.answerWith(500, 204);
  const { id, next_attempt_at } = await s.failOnce();
  expect(await s.start({ dry_run: true })).toMatchObject({ total: 0, pending: 1 });
  await s.when(await s.start(), 'completed');
  expect(await s.api.get(`/v1/deliveries/${id}`)).toMatchObject({ attempt_count: 1, next_attempt_at });
  await s.start({ include_pending: true });
  expect(await s.ended(id)).toMatchObject({ status: 'delivered', attempt_count: 2 });
  expect(await s.replayed()).toEqual([]);
});

test.concurrent('an endpoint that is not active can be counted, but not recovered', async () => {
  const s = await afterOutage(1);
  await s.api.post(`${s.path}/pause`);
  expect((await s.start({ dry_run: true })).total).toBe(1);
  expect(await s.api.outcome('POST', `${s.path}/recoveries`, { since })).toBe('409 endpoint_not_active');
});

test.concurrent('cancelling a recovery that has completed changes nothing', async () => {
  const s = await afterOutage(1);
  const completed = await s.when(await s.start(), 'completed');
  expect(await s.api.delete(`/v1/recoveries/${completed.id}`)).toEqual(completed);
});

test.concurrent.each([
  ['the API', (s, { id }) => s.api.delete(`/v1/recoveries/${id}`)],
  ['cancelling its workflow', (_, { id }) => workflowOf(id).cancel()],
])('a recovery shows its progress, and is stopped by %s', async (_, cancel) => {
  // The rate limit keeps the endpoint's queue long, and a recovery waits for a long queue.
  const endpoint = { rate_limit: { count: 1, per: '1d' } };
  const s = await afterOutage(0, { policy: { ...ONE_ATTEMPT, while_inactive: 'fail' }, endpoint });
  await s.api.post(`${s.path}/pause`);
  await s.publishMany(1000);
  await s.settled();
  await s.api.post(`${s.path}/resume`);

  const started = await s.start();
  await until(async () => (await s.api.get(`/v1/recoveries/${started.id}`)).replayed > 0);
  await cancel(s, started);
  const cancelled = await s.when(started, 'cancelled');
  await until(async () => (await workflowOf(started.id).describe()).status.name !== 'RUNNING');
  expect(cancelled.total).toBe(1000);
  expect(cancelled.replayed).toBeLessThan(1000);
  expect(await s.replayed()).toHaveLength(cancelled.replayed);
  expect((await s.start({ dry_run: true })).total).toBe(1000 - cancelled.replayed);
});
