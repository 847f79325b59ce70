const { createAlertMail } = require('../../dist/core/operations/endpoints/alert-mail');
const { useApiInProcess } = require('./api-in-process');

const startApi = useApiInProcess();

test.each([
  ['sent', 'sent', 1],
  ['refused', 'not_sent', 1],
  ['failed', 'pending', 2],
])('a mail whose try ends as %s is shown as %s, after %i tries', async (kind, status, tries) => {
  const { api, store, skip } = await startApi();
  await api.patch('/v1/tenants/default', { contacts: { technical: ['ops@customer.example'] } });
  const { id } = await api.post('/v1/webhook-endpoints', { url: 'http://127.0.0.1:9/' });
  await api.post(`/v1/webhook-endpoints/${id}/disable`);
  const send = jest.fn(async () => ({ kind, detail: "The server's words." }));
  const mailNext = createAlertMail({ store, mailer: { send }, publicUrl: null });

  await mailNext(id);
  skip(60_000);
  await mailNext(id);

  expect(send).toHaveBeenCalledTimes(tries);
  expect((await api.get('/v1/alerts')).data).toMatchObject([{ mail: { status, detail: "The server's words." } }]);
});
