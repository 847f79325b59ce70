// Deliveries that end with no call, and endpoints that are disabled.
const { deliverWhileClosing, GATE_CLOSERS } = require('../gate-closers');
const { quickRetries, replay } = require('../timeline');
const { useVariants } = require('../variants');

const variants = useVariants('officehero');

for (const [change, [error_class, close]] of Object.entries(GATE_CLOSERS)) {
  test.concurrent.each(variants)(`a retry fails uncalled if the endpoint ${change} [$name]`, async ({ scenario }) => {
    const { delivery, receiver } = await deliverWhileClosing(scenario, close);
    expect(delivery).toMatchObject({ status: 'failed', error_class, attempt_count: 1, next_attempt_at: null });
    expect(receiver.requests).toHaveLength(1);
  });
}

test.concurrent.each(variants)(
  'once the cause is fixed, what was missed can be replayed [$name]',
  async ({ scenario }) => {
    const s = await deliverWhileClosing(scenario, ({ resolveTo }) => resolveTo('127.0.0.1', '::1'));
    expect(s.delivery.error_class).toBe('ssrf_rejected');
    s.resolveTo('127.0.0.1');
    expect(await replay(s, s.delivery)).toMatchObject({ status: 'delivered' });
  },
);

test.concurrent.each(variants)(
  'a pause holds nothing: an event published in it fails at once [$name]',
  async ({ scenario }) => {
    const s = await scenario();
    await s.api.post(`${s.path}/pause`);
    expect(await s.deliver()).toMatchObject({ status: 'failed', error_class: 'endpoint_disabled', attempts: [] });
    expect(s.receiver.requests).toEqual([]);
  },
);

test.concurrent.each(variants)(
  'one event tried 8 times counts 8 failures, and a 2xx resets them [$name]',
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: quickRetries(7) }, answers: [500] });
    await s.deliver();
    expect(await s.api.get(s.path)).toMatchObject({ consecutive_failures: 8 });
    s.receiver.answerWith(204);
    await s.deliver();
    expect(await s.api.get(s.path)).toMatchObject({ consecutive_failures: 0 });
  },
);

test.concurrent.each(variants)(
  'the 50th failure in a row disables it, and the admins are mailed [$name]',
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: null }, answers: [500] });
    const event = { tenant_id: s.tenantId, type: 'invoice.paid', data: {} };
    await s.api.post('/v1/events/batch', { events: Array(49).fill(event) });
    expect(await s.endpointWhen({ consecutive_failures: 49 })).toMatchObject({ status: 'active' });
    await s.deliver();
    expect(await s.endpointWhen({ status: 'disabled' })).toMatchObject({
      disabled_reason: 'auto_consecutive_failures',
    });
    expect(s.receiver.requests).toHaveLength(50);
    expect((await s.mail.received(s.contacts.admins[0])).to).toEqual(s.contacts.admins);
  },
);

test.concurrent.each(variants)(
  'the third 410 in a day disables it, even after a success [$name]',
  async ({ scenario }) => {
    const s = await scenario({ answers: [410, 410, 204, 410] });
    const ended = [await s.deliver(), await s.deliver(), await s.deliver(), await s.deliver()];
    expect(ended.map(({ error_class }) => error_class)).toEqual(['gone', 'gone', null, 'gone']);
    expect(await s.endpointWhen({ status: 'disabled' })).toMatchObject({ disabled_reason: 'auto_410_repeat' });
  },
);

test.concurrent.each(variants)(
  'one dead delivery disables it, if the window has no other [$name]',
  async ({ scenario }) => {
    const s = await scenario({ policy: { retry: null, disable: { all_dead_within: '84s' } }, answers: [500] });
    expect(await s.deliver()).toMatchObject({ status: 'dead' });
    expect(await s.endpointWhen({ status: 'disabled' })).toMatchObject({ disabled_reason: 'auto_7_day_all_dead' });
  },
);

test.concurrent.each(variants)(
  'resuming takes a place in the quota again; then a replay arrives [$name]',
  async ({ scenario }) => {
    const s = await scenario({
      policy: { disable: { gone: { count: 1 } } },
      tenant: { endpoint_quota: 1 },
      ownerKey: {},
      answers: [410, 204],
    });
    await s.deliver();
    await s.endpointWhen({ status: 'disabled' });
    const missed = await s.deliver();
    const other = await s.addEndpoint();
    const resume = () => s.service.apiAs(s.key.key).request('POST', `/v1/webhook_endpoints/${s.endpoint.id}/resume`);
    expect(await resume()).toMatchObject({ status: 409, body: { code: 'endpoint_quota_exceeded' } });
    await s.api.delete(other.path);
    expect(await resume()).toMatchObject({ status: 200, body: { status: 'active', disabled_reason: null } });
    expect(await replay(s, missed)).toMatchObject({ status: 'delivered' });
  },
);
