// How people hear of trouble: alerts, mail, and the events of the tenant `operator`.
const { IS_SIGNED } = require('../conformance/signatures');
const { useVariants } = require('../conformance/variants');
const { newContacts } = require('../support/mail-server');
const { useScenarios } = require('../support/scenario');
const { until } = require('../support/until');
const { reviewedHealth } = require('./workflows');

const alertsOf = async ({ api, endpoint }, query = '') =>
  (await api.get(`/v1/alerts?endpoint_id=${endpoint.id}&${query}`)).data;

/** The newest alert of a disabling, once its `mail` satisfies `condition`. */
const alertWhenMail = (s, condition) =>
  until(async () => {
    const [alert] = await alertsOf(s, 'kind=endpoint_disabled');
    return condition(alert.mail) && alert;
  });
const isSettled = ({ status }) => status !== 'pending';

const [{ scenario }] = useVariants('standard');

test.concurrent('deliveries that run out fold into one open alert an endpoint, until it is acknowledged', async () => {
  const s = await scenario({ policy: { retry: null, disable: null }, answers: [500, 500, 410, 500] });
  await Promise.all(Array.from({ length: 4 }, () => s.deliver()));
  const folded = await alertsOf(s);
  expect(folded).toMatchObject([{ kind: 'delivery_exhausted', tenant_id: s.tenantId, count: 3, mail: null }]);

  await s.api.post(`/v1/alerts/${folded[0].id}/acknowledge`);
  await s.deliver();
  expect(await alertsOf(s, 'status=open')).toMatchObject([{ count: 1, acknowledged_at: null }]);
  expect(await alertsOf(s, 'status=acknowledged')).toMatchObject([{ id: folded[0].id, count: 3 }]);
});

test.concurrent('each disabling raises one alert and sends one mail, however many calls fail together', async () => {
  const s = await scenario({ answers: [410] });
  const [contact] = s.contacts.technical;
  await s.api.post('/v1/events/batch', { events: Array(8).fill({ tenant_id: s.tenantId, type: 'a.b', data: 1 }) });
  expect((await alertWhenMail(s, isSettled)).mail.status).toBe('sent');
  await s.api.post(`${s.path}/disable`);
  await reviewedHealth(s);
  expect([(await alertsOf(s)).length, s.mail.mailsTo(contact).length]).toEqual([1, 1]);

  await s.api.post(`${s.path}/resume`);
  await s.publish();
  await until(() => s.mail.mailsTo(contact).length === 2);
  expect(await alertsOf(s)).toHaveLength(2);
});

test.concurrent('the mail says what broke and how to resume, in plain text and with no credential', async () => {
  const description = '<b>Zoë’s shop</b>\r\nBcc: other@customer.example';
  const s = await scenario({
    policy: { retry: null, disable: { consecutive_failures: 2 } },
    endpoint: { description },
    answers: [503],
  });
  await s.api.patch(s.path, { url: `${s.receiver.url.replace('//', '//me:hunter2@')}?token=hunter2` });
  await Promise.all([s.deliver(), s.deliver()]);
  const { from, to, headers, text } = await s.mail.received(s.contacts.technical[0]);
  expect([from, to]).toEqual([s.mail.env.HOOKLINE_MAIL_FROM, s.contacts.technical]);
  expect(headers).toMatchObject({
    subject: expect.stringContaining('disabled'),
    'content-type': 'text/plain; charset=utf-8',
  });
  const told = ['2 attempts in a row have failed', 'HTTP 503', '<b>Zoë’s shop</b>', `POST ${s.path}/resume`];
  expect(told.filter((it) => !text.includes(it))).toEqual([]);
  expect(text + headers.subject).not.toMatch(/hunter2|whsec_/);
});

test.concurrent.each([
  ['the tenant has no such contact', { tenant: { contacts: {} } }, /contacts\.technical/],
  ['the policy notifies nobody', { policy: { notify: null } }, /nobody/],
])('the alert says why no mail was sent when %s', async (_, options, why) => {
  const s = await scenario(options);
  await s.api.post(`${s.path}/disable`);
  expect((await alertWhenMail(s, isSettled)).mail).toEqual({
    status: 'not_sent',
    detail: expect.stringMatching(why),
  });
});

test.concurrent('the tenant operator is sent exhaustions, disablings and recoveries, but not its own', async () => {
  const s = await scenario({ policy: { retry: null, disable: { consecutive_failures: 1 } }, answers: [500, 204] });
  const filter = { tenant_id: { $in: [s.tenantId, 'operator'] } };
  const watcher = await s.addEndpoint({ endpoint: { tenant_id: 'operator', filter } });
  const failing = await s.addEndpoint({
    endpoint: { tenant_id: 'operator', filter, policy: s.policyName },
    answers: [500],
  });
  const dead = await s.deliver();
  await Promise.all([s, failing].map(({ endpointWhen }) => endpointWhen({ status: 'disabled' })));
  await s.api.post(`${s.path}/resume`);
  await s.api.post(`${s.path}/recoveries`, { since: dead.created_at });

  const requests = await watcher.receiver.received(3);
  const subject = { tenant_id: s.tenantId, endpoint_id: s.endpoint.id };
  expect(requests.map(({ body }) => JSON.parse(body)).toSorted((a, b) => a.type.localeCompare(b.type))).toMatchObject([
    { type: 'hookline.delivery.exhausted', data: { ...subject, delivery_id: dead.id, error_class: 'http_5xx' } },
    { type: 'hookline.endpoint.disabled', data: { ...subject, disabled_reason: 'auto_consecutive_failures' } },
    { type: 'hookline.recovery.completed', data: subject },
  ]);
  expect(requests.every((request) => IS_SIGNED.standard(request, watcher.endpoint.secret))).toBe(true);
  expect((await s.api.get(`${watcher.path}/deliveries`)).data).toHaveLength(3);
});

// Not concurrent, because it stops the mail server that the others use.
test('a mail is tried until the mail server is back, and signals are obeyed meanwhile', async () => {
  const s = await scenario();
  await s.mail.stop();
  await s.api.post(`${s.path}/disable`);
  const { mail } = await alertWhenMail(s, ({ detail }) => detail);
  expect(mail).toEqual({ status: 'pending', detail: expect.stringContaining('ECONNREFUSED') });
  await s.service.temporal().workflow.getHandle(s.endpoint.workflow_id).signal('resume');
  await s.endpointWhen({ status: 'active' });

  await s.mail.start();
  expect((await alertWhenMail(s, isSettled)).mail.status).toBe('sent');
  expect(s.mail.mailsTo(s.contacts.technical[0])).toHaveLength(1);
});

describe('with no mail settings', () => {
  const withoutMail = useScenarios({ isolated: true });

  test('the alert names them', async () => {
    const s = await withoutMail({ tenant: { contacts: newContacts() } });
    await s.api.post(`${s.path}/disable`);
    const { mail } = await alertWhenMail(s, isSettled);
    expect(mail).toEqual({ status: 'not_sent', detail: expect.stringContaining('HOOKLINE_SMTP_URL') });
  });
});
