// `while_inactive: hold`.
const { headerOfEach } = require('../conformance/signatures');
const { quickRetries } = require('../conformance/timeline');
const { useVariants } = require('../conformance/variants');

const HELD = { status: 'pending', waiting_for: 'endpoint' };

const [{ scenario }] = useVariants('standard');

test.concurrent.each([
  ['pause', 'workflow'],
  ['disable', 'direct'],
])(
  'after a %s, retries and new events wait, and go out by themselves on resume (%s)',
  async (action, first_attempt) => {
    const s = await scenario({ policy: { first_attempt, retry: quickRetries(1) } });
    s.receiver.answerWith(() => s.api.post(`${s.path}/${action}`).then(() => 500), 204);
    const retry = await s.publish({ id: 'retry' });
    expect(await s.deliveryWhen(retry.deliveryId, { ...HELD, attempt_count: 1 })).toMatchObject({
      error_class: 'http_5xx',
    });
    const fresh = await s.publish({ id: 'fresh' });
    expect(await s.deliveryWhen(fresh.deliveryId, HELD)).toMatchObject({ attempt_count: 0 });
    expect(s.receiver.requests).toHaveLength(1);

    await s.api.post(`${s.path}/resume`);
    expect(await s.ended(retry.deliveryId)).toMatchObject({ status: 'delivered', attempt_count: 2 });
    expect(await s.ended(fresh.deliveryId)).toMatchObject({ status: 'delivered', attempt_count: 1 });
    expect(headerOfEach(s.receiver, 'webhook-id').toSorted()).toEqual(['fresh', 'retry', 'retry']);
  },
);

test.concurrent(
  'a held delivery is not sent by a retry or a replay, and fails if its endpoint is deleted',
  async () => {
    const s = await scenario();
    await s.api.post(`${s.path}/pause`);
    const { id, deliveryId } = await s.publish();
    expect(await s.api.request('POST', `/v1/deliveries/${deliveryId}/retry`)).toMatchObject({ status: 409 });
    expect(await s.api.get(`/v1/deliveries/${deliveryId}`)).toMatchObject(HELD);
    expect(await s.api.request('POST', `${s.path}/deliveries/${id}/replay`)).toMatchObject({ status: 409 });
    await s.api.delete(s.path);
    expect(await s.ended(deliveryId)).toMatchObject({ status: 'failed', error_class: 'endpoint_disabled' });
    expect(s.receiver.requests).toEqual([]);
  },
);
