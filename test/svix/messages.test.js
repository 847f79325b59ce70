const { HOOK_URL: url, useSvixInProcess } = require('./svix-in-process');

const start = useSvixInProcess();
const HOUR = 3_600_000;

async function withApp(dialect) {
  const service = await start(dialect);
  const app = await service.svix.post('/app', { name: 'A', uid: 'a' });
  const send = (fields, headers) =>
    service.svix.post('/app/a/msg', { eventType: 'user.made', payload: {}, ...fields }, headers);
  return { ...service, app, send };
}

describe.each(['sqlite', 'postgres'])('on %s', (dialect) => {
  test('an idempotency key gives the first message again for 12 hours, while a repeated eventId is a conflict', async () => {
    const { svix, send, skip } = await withApp(dialect);
    const key = { 'idempotency-key': 'k' };
    const [first, ...repeats] = await Promise.all(
      [1, 2, 3].map(() => send({ eventId: 'e.1', payload: { n: 1 } }, key)),
    );
    expect([...repeats, await send({ payload: { n: 2 } }, key)]).toEqual([first, first, first]);
    expect(await svix.get('/app/a/msg/e.1')).toEqual(first);
    const again = ['POST', '/app/a/msg', { eventType: 'user.made', eventId: 'e.1', payload: { n: 1 } }];
    expect(await svix.outcome(...again, { 'idempotency-key': 'other' })).toBe('409 conflict');
    expect(await svix.outcome('POST', '/app/default/msg', again[2], key)).toBe('202');
    skip(13 * HOUR);
    expect(await svix.ids('/app/a/msg')).toEqual([first.id]);
    expect((await send({}, key)).id).not.toBe(first.id);
  });

  test('messages are listed newest first, by type, channel, tag and time, and in both directions', async () => {
    const { svix, send, skip } = await withApp(dialect);
    const sent = [];
    for (const fields of [
      { channels: ['eu'] },
      { eventType: 'b' },
      { eventType: 'c', channels: ['eu', 'us'], tags: ['eu'] },
      {},
    ]) {
      sent.push(await send(fields));
      skip(1000);
    }
    const listed = async (query) =>
      (await svix.ids(`/app/a/msg?${query}`)).map((id) => sent.findIndex((it) => it.id === id));
    expect((await svix.get('/app/a/msg')).data).toEqual(sent.toReversed());
    for (const types of ['event_types=b,c', 'event_types=b&event_types=c', 'event_types[0]=b&event_types[1]=c'])
      expect(await listed(types)).toEqual([2, 1]);
    expect([await listed('channel=eu'), await listed('tag=eu'), await listed('channel=eu&event_types=c')]).toEqual([
      [2, 0],
      [2],
      [2],
    ]);
    expect(await listed(`before=${sent[2].timestamp}`)).toEqual([1, 0]);
    expect(await listed(`after=${sent[1].timestamp}&limit=2`)).toEqual([2, 1]);
    expect([await listed(`iterator=${sent[2].id}`), await listed(`iterator=-${sent[0].id}&limit=2`)]).toEqual([
      [1, 0],
      [2, 1],
    ]);
  });

  test("an endpoint's attempts are in the order of their times, not of their messages", async () => {
    const { svix, send, logAttempt } = await withApp(dialect);
    const endpoint = await svix.post('/app/a/endpoint', { url, uid: 'main' });
    const [older, newer] = [await send({ channels: ['eu'] }), await send({ eventType: 'b' })];
    await logAttempt(older.id, 1, { started_at: 1000 });
    await logAttempt(newer.id, 1, {
      started_at: 2000,
      response_status: null,
      response_body: null,
      error_message: 'Timed out',
    });
    await logAttempt(older.id, 2, { started_at: 3000, response_status: 200, error_class: null, response_body: 'fine' });
    const path = '/app/a/attempt/endpoint/main';
    const listed = async (query, of = path) => (await svix.get(`${of}?${query}`)).data.map((it) => it.response);
    const { data } = await svix.get(path);
    expect(data.map((it) => [it.msgId, it.status, it.responseStatusCode])).toEqual([
      [older.id, 0, 200],
      [newer.id, 2, 0],
      [older.id, 2, 503],
    ]);
    const filters = [
      'status=0',
      'status=1',
      'status_code_class=0',
      'channel=eu',
      'event_types=b',
      `iterator=-${data[2].id}&limit=1`,
      'before=1970-01-01T00:00:02Z',
    ];
    expect(await Promise.all(filters.map((query) => listed(query)))).toEqual([
      ['fine'],
      [],
      ['Timed out'],
      ['fine', 'busy'],
      ['Timed out'],
      ['Timed out'],
      ['busy'],
    ]);

    await svix.delete(`/app/a/msg/${older.id}/attempt/${data[2].id}/content`);
    expect(await listed('endpoint_id=main', `/app/a/attempt/msg/${older.id}`)).toEqual(['fine', 'EXPUNGED']);
    expect(await svix.outcome('GET', `/app/a/msg/${newer.id}/attempt/${data[0].id}`)).toBe('404 not_found');
    expect(await svix.ids('/app/a/endpoint/main/msg?status=1')).toEqual([newer.id, older.id]);
    expect(await svix.ids(`/app/a/endpoint/main/msg?iterator=${newer.id}`)).toEqual([older.id]);
    expect(await svix.ids(`/app/a/msg/${older.id}/endpoint`)).toEqual([endpoint.id]);
    expect(await svix.get('/app/a/endpoint/main/stats')).toEqual({
      success: 0,
      pending: 2,
      sending: 0,
      fail: 0,
      canceled: 0,
    });
    const task = await svix.post('/app/a/endpoint/main/bulk-replay', { since: '2020-01-01T00:00:00Z' });
    expect([
      await svix.ids('/background-task?task=endpoint.bulk-replay'),
      await svix.ids('/background-task?status=failed'),
    ]).toEqual([[task.id], []]);
  });
});

test('a payload is kept byte for byte, and is gone once it is expunged', async () => {
  const { svix, api, app } = await withApp();
  await svix.post('/app/a/endpoint', { url, uid: 'main' });
  const payload = '{ "n": 12345678901234567890, "data": 1.50 }';
  const { text, body } = await svix.request('POST', '/app/a/msg', `{"eventType":"a","payload":${payload}}`);
  expect(text).toContain(payload);
  expect((await api.request('GET', `/v1/events/${body.id}/content?tenant_id=${app.id}`)).text).toBe(payload);
  expect((await svix.get(`/app/a/msg/${body.id}?with_content=false`)).payload).toEqual({});
  await svix.delete(`/app/a/msg/${body.id}/content`);
  expect((await svix.get(`/app/a/msg/${body.id}`)).payload).toEqual({ expired: true });
  expect(await svix.outcome('POST', `/app/a/msg/${body.id}/endpoint/main/resend`)).toBe('400 missing_payload');
});

test('channels choose endpoints as on Svix, tags choose none, and an example goes to one endpoint', async () => {
  const { svix, send } = await withApp();
  const [all, eu] = [
    await svix.post('/app/a/endpoint', { url }),
    await svix.post('/app/a/endpoint', { url, channels: ['eu'] }),
  ];
  const reached = async (sending) => svix.ids(`/app/a/msg/${(await sending).id}/endpoint`);
  expect(await reached(send({ channels: ['eu'] }))).toEqual([eu.id, all.id]);
  expect(await reached(send({ tags: ['eu'] }))).toEqual([all.id]);
  expect(await reached(svix.post(`/app/a/endpoint/${eu.id}/send-example`, { eventType: 'svix.ping' }))).toEqual([
    eu.id,
  ]);
});

test('a message makes its application on first use, and an event published through /v1 is a message', async () => {
  const { svix, api } = await start();
  const message = { eventType: 'a', payload: {}, application: { name: 'New', uid: 'new' } };
  await Promise.all([1, 2, 3].map(() => svix.post('/app/new/msg', message)));
  expect([(await svix.ids('/app')).length, (await svix.ids('/app/new/msg')).length]).toEqual([1, 3]);
  await api.post('/v1/events', { id: 'e1', type: 'a', data: [1], tags: ['eu', 'invoice:1'] });
  expect(await svix.get('/app/default/msg/e1')).toMatchObject({
    payload: { raw: '[1]' },
    channels: ['eu'],
    tags: ['invoice:1'],
  });
});

test('personal data that a tenant may not receive is withheld from its keys', async () => {
  const { svix, svixAs, api } = await start();
  await api.post('/v1/events', { id: 'e1', type: 'a', data: { name: 'Jo' }, tags: ['jo'], contains_pii: true });
  const portal = svixAs((await svix.post('/auth/app-portal-access/default', {})).token);
  expect(await portal.get('/app/default/msg/e1')).toMatchObject({ payload: { withheld: true }, channels: null });
  expect(await portal.ids('/app/default/msg?channel=jo')).toEqual([]);
});
