const { until } = require('../../support/until');
const { useCheckedScenarios } = require('../checked-scenarios');
const { ONE_ATTEMPT, RETRY_IN_AN_HOUR } = require('../short-policies');

const PERSONAL = 'ada@home.example';
const echoWith =
  (status) =>
  ({ body }) => ({ status, body });

const scenario = useCheckedScenarios();

test.concurrent("erasing an event removes its data and the answers' bodies, and cancels what is pending", async () => {
  const s = await scenario({ policy: RETRY_IN_AN_HOUR, answers: [echoWith(500)] });
  await s.addEndpoint({ answers: [echoWith(200)] });
  const event = await s.publish({ data: PERSONAL });
  const kept = await s.failOnce({ data: 'kept' });
  const deliveries = () => Promise.all(event.deliveries.map(({ id }) => s.deliveryWhen(id, { attempt_count: 1 })));
  expect(JSON.stringify(await deliveries())).toContain(PERSONAL);

  const path = `/v1/events/${event.id}`;
  for (let n = 0; n < 2; n++) expect(await s.api.outcome('DELETE', `${path}/content`)).toBe('204');
  const after = await deliveries();
  expect(after.map(({ status }) => status).toSorted()).toEqual(['cancelled', 'delivered']);
  expect(JSON.stringify([after, await s.api.list(`/v1/events?tenant_id=${s.tenantId}`)])).not.toContain(PERSONAL);
  expect(await s.api.get(path)).toMatchObject({ type: 'invoice.paid', data: null, content: 'erased' });
  expect(await s.api.outcome('GET', `${path}/content`)).toBe('410 event_erased');
  expect(await s.api.outcome('POST', `${s.path}/deliveries/${event.id}/replay`)).toBe('410 event_erased');
  expect(await s.api.get(`/v1/deliveries/${kept.id}`)).toEqual(kept);
});

test.concurrent('an answer that arrives after the erasing is logged without its body', async () => {
  let release;
  const s = await scenario({ answers: [() => new Promise((resolve) => (release = resolve))] });
  const { id, deliveryId } = await s.publish({ data: PERSONAL });
  await s.receiver.received(1);
  await s.api.delete(`/v1/events/${id}/content`);
  release({ status: 200, body: PERSONAL });
  const logged = await s.deliveryWhen(deliveryId, ({ attempts }) => attempts.length === 1);
  expect(JSON.stringify(logged)).not.toContain(PERSONAL);
});

test.concurrent('publishing an erased event again does not bring it back', async () => {
  const s = await scenario({ policy: ONE_ATTEMPT });
  const event = { id: `again-${s.tenantId}`, data: PERSONAL };
  const { id } = await s.deliver(event);
  await s.api.delete(`/v1/events/${event.id}/content`);
  expect((await s.publish(event)).deliveryId).toBe(id);
  expect((await s.api.get(`/v1/events/${event.id}`)).content).toBe('erased');
});

test.concurrent("erasing spares another tenant's event of the same id", async () => {
  const both = await Promise.all([1, 2].map(() => scenario({ policy: RETRY_IN_AN_HOUR, answers: [echoWith(500)] })));
  const [, spared] = await Promise.all(both.map((s) => s.failOnce({ id: 'same-id' })));
  const [{ api, tenantId }] = both;
  await api.delete(`/v1/events/same-id/content?tenant_id=${tenantId}`);
  expect(await api.get(`/v1/deliveries/${spared.id}`)).toEqual(spared);
});

test.concurrent('deleting a tenant revokes, cancels and erases all of it, and nothing else', async () => {
  const options = { policy: RETRY_IN_AN_HOUR, answers: [500], ownerKey: {} };
  const [s, other] = await Promise.all([scenario(options), scenario(options)]);
  const [pending, spared] = await Promise.all([s.failOnce({ data: PERSONAL }), other.failOnce()]);
  const portal = await s.addPortal();
  const recovery = await s.api.post(`${s.path}/recoveries`, { since: '2020-01-01' });
  await s.api.post(`${s.path}/disable`);

  expect(await s.api.outcome('DELETE', `/v1/tenants/${s.tenantId}`)).toBe('204');
  for (const api of [s.owner, portal.api]) expect(await api.outcome('GET', '/v1/me')).toBe('401 unauthorized');
  const event = { tenant_id: s.tenantId, type: 'invoice.paid', data: {} };
  expect(await s.api.outcome('POST', '/v1/events', event)).toBe('422 tenant_not_found tenant_id');
  for (const path of [
    `/v1/tenants/${s.tenantId}`,
    s.path,
    `/v1/recoveries/${recovery.id}`,
    `/v1/deliveries/${pending.id}`,
    `/v1/events/${pending.event_id}`,
  ]) {
    expect(`${path} ${await s.api.outcome('GET', path)}`).toBe(`${path} 404 not_found`);
  }
  expect(await s.api.list(`/v1/alerts?endpoint_id=${s.endpoint.id}`)).toEqual([]);
  const workflowOf = ({ workflow_id }) => scenario.service.temporal().workflow.getHandle(workflow_id);
  await workflowOf(pending).signal('retryNow');
  await Promise.all(
    [pending, s.endpoint].map((thing) =>
      until(() =>
        workflowOf(thing)
          .result()
          .then(() => true),
      ),
    ),
  );
  expect(s.receiver.requests).toHaveLength(1);
  expect(await other.owner.get(`/v1/deliveries/${spared.id}`)).toEqual(spared);
});

test.concurrent("a new tenant under a deleted one's id inherits nothing", async () => {
  const s = await scenario({ policy: ONE_ATTEMPT, ownerKey: {} });
  await s.deliver({ id: 'reused', data: PERSONAL });
  await s.api.delete(`/v1/tenants/${s.tenantId}`);
  await until(() => s.api.post('/v1/tenants', { id: s.tenantId }));
  for (const list of ['events', 'deliveries', 'webhook-endpoints', 'api-keys', 'alerts']) {
    expect(await s.api.list(`/v1/${list}?tenant_id=${s.tenantId}`)).toEqual([]);
  }
  expect(await s.owner.outcome('GET', '/v1/me')).toBe('401 unauthorized');
  expect((await s.publish({ id: 'reused', data: 'new' })).deliveries).toEqual([]);
});
