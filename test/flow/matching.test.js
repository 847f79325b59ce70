const { useScenarios } = require('../support/scenario');

const scenario = useScenarios();
const refusal = ({ status, body }) => ({ status, code: body?.code, field: body?.field });

describe('a filter', () => {
  test.concurrent('decides at publishing which endpoints get a delivery, until it is changed or cleared', async () => {
    const filter = { amount: { $gte: 100 }, $or: [{ 'customer.region': { $in: ['eu'] } }, { vip: true }] };
    const { api, path, publish, addEndpoint } = await scenario({ endpoint: { filter } });
    await addEndpoint();
    const matches = async (data) => (await publish({ data })).deliveries.length === 2;

    expect((await api.get(path)).filter).toEqual(filter);
    expect(await matches({ amount: 100, customer: { region: 'eu' } })).toBe(true);
    expect(await matches({ amount: 500, vip: true })).toBe(true);
    for (const data of [{ amount: 99, vip: true }, { amount: '100', vip: true }, { amount: 100 }, [], 'text', 7]) {
      expect(await matches(data)).toBe(false);
    }

    await api.patch(path, { filter: { amount: 1 } });
    expect([await matches({ amount: 1 }), await matches({ amount: 500, vip: true })]).toEqual([true, false]);
    await api.patch(path, { filter: null });
    expect(await matches({})).toBe(true);
  });

  test.concurrent.each([
    [{ $where: 'true' }, 'filter.$where'],
    [{ name: { $regex: '^a' } }, 'filter.name.$regex'],
    [{ $or: [{ a: { $in: 'eu' } }] }, 'filter.$or[0].a.$in'],
    [{ $and: Array.from({ length: 200 }, (_, at) => ({ [`a${at}`]: 1 })) }, 'filter'],
    [{ $and: Array(200).fill({}) }, expect.stringMatching(/^filter/)],
    ['amount > 100', 'filter'],
  ])('that is bad is refused by its field, and changes nothing (%#)', async (filter, field) => {
    const { api, path, tenantId, receiver } = await scenario();

    const made = await api.request('POST', '/v1/webhook-endpoints', { tenant_id: tenantId, url: receiver.url, filter });
    const changed = await api.request('PATCH', path, { filter });

    expect([made, changed].map(refusal)).toEqual(Array(2).fill({ status: 422, code: 'invalid_request', field }));
    expect((await api.get(`/v1/webhook-endpoints?tenant_id=${tenantId}`)).data).toMatchObject([{ filter: null }]);
  });

  test.concurrent("sees only the data's own fields", async () => {
    const { api, path, publish } = await scenario();

    await api.patch(path, '{"filter":{"$or":[{"constructor.name":"Object"},{"__proto__":{"$exists":true}}]}}');

    expect((await publish({ data: {} })).deliveries).toEqual([]);
  });
});

test('a filter gives the true result however much it has to look at', async () => {
  const filter = { $or: Array.from({ length: 49 }, (_, at) => ({ 'lines.sku': `wanted-${at}` })) };
  const { publish } = await scenario({ endpoint: { filter } });
  const deliveriesOf = async (sku) =>
    (await publish({ data: { lines: [...Array(50_000).fill({ sku: 'a' }), { sku }] } })).deliveries;

  expect([(await deliveriesOf('other')).length, (await deliveriesOf('wanted-48')).length]).toEqual([0, 1]);
});

describe('an event type', () => {
  const line = { type: 'object', properties: { price: { type: 'number', multipleOf: 0.01 } }, required: ['price'] };
  const INVOICE = { type: 'object', properties: { email: { format: 'email' }, lines: { items: line } } };

  /** A type of the scenario's own, with `tryData` for publishing it. */
  async function declared(definition) {
    const made = await scenario();
    const type = `invoice.${made.tenantId}`;
    const typePath = `/v1/event-types/${type}`;
    const answer = await made.api.request('PUT', typePath, { description: 'An invoice', ...definition });
    const tryData = (data) => made.api.request('POST', '/v1/events', { tenant_id: made.tenantId, type, data });
    return { ...made, type, typePath, answer, tryData };
  }

  test.concurrent('refuses data that breaks its schema, by the field, until it is deleted', async () => {
    const { api, typePath, tryData } = await declared({ schema: INVOICE });

    expect((await tryData({ email: 'a@shop.example', lines: [{ price: 19.99 }] })).status).toBe(202);
    expect(refusal(await tryData({ email: 'nobody' }))).toEqual({
      status: 422,
      code: 'schema_violation',
      field: 'data.email',
    });
    expect(refusal(await tryData({ lines: [{ price: 1 }, {}] })).field).toBe('data.lines[1].price');

    await api.delete(typePath);
    expect((await tryData({ email: 'nobody' })).status).toBe(202);
  });

  test.concurrent.each([
    ['http://json-schema.org/draft-07/schema#', { items: [{ type: 'string' }] }],
    ['https://json-schema.org/draft-07/schema', { items: [{ type: 'string' }] }],
    ['https://json-schema.org/draft/2019-09/schema', { items: [{ type: 'string' }] }],
    ['https://json-schema.org/draft/2020-12/schema', { prefixItems: [{ type: 'string' }] }],
  ])('is read as the draft %s', async ($schema, keywords) => {
    const { tryData } = await declared({ schema: { $schema, 'x-owner': 'billing', ...keywords } });

    expect([(await tryData(['a', 1])).status, (await tryData([1])).status]).toEqual([202, 422]);
  });

  test.concurrent('refuses a whole batch for one event', async () => {
    const { api, type, tenantId } = await declared({ schema: INVOICE });
    const events = [{}, { email: 'nobody' }].map((data) => ({ tenant_id: tenantId, type, data }));

    expect(refusal(await api.request('POST', '/v1/events/batch', { events })).field).toBe('events[1].data.email');
    expect((await api.get(`/v1/events?tenant_id=${tenantId}`)).data).toEqual([]);
  });

  test.concurrent('is in the catalogue that a tenant reads, and gives a test send its example', async () => {
    const example = { lines: [{ price: 5 }] };
    const { api, type, typePath, tenantId, path, receiver } = await declared({ schema: INVOICE, example });
    const tenant = scenario.service.apiAs(
      (await api.post('/v1/api-keys', { role: 'tenant', tenant_id: tenantId })).key,
    );

    await tenant.post(`${path}/test`, { type });

    expect(JSON.parse(receiver.requests[0].body)).toMatchObject({ type, data: example });
    expect((await tenant.get('/v1/event-types?limit=250')).data).toContainEqual(
      expect.objectContaining({ name: type, description: 'An invoice', schema: INVOICE, example }),
    );
    expect((await tenant.request('PUT', typePath, { description: 'Mine' })).status).toBe(403);
  });

  test.concurrent.each([
    [{ schema: { type: 'objekt' } }, 'schema'],
    [{ schema: { $schema: 'http://json-schema.org/draft-03/schema#' } }, 'schema.$schema'],
    [{ schema: { $async: true } }, 'schema'],
    [{ schema: INVOICE, example: { email: 'nobody' } }, 'example.email'],
  ])('declared as %j is refused', async (definition, field) => {
    const { api, answer, typePath } = await declared(definition);

    expect(refusal(answer)).toMatchObject({ status: 422, field });
    expect((await api.request('GET', typePath)).status).toBe(404);
  });

  test.concurrent.each(['$ref', '$schema'])('does not fetch the URL in %s', async (keyword) => {
    const host = scenario.receivers.add({ status: 200, body: '{}' });

    const { answer } = await declared({ schema: { [keyword]: host.url } });

    expect([answer.status, host.requests]).toEqual([422, []]);
  });

  test.concurrent('keeps the text of its schema as text', async () => {
    const name = '"]});throw 1;//\\`${1}\u2028';
    const { tryData } = await declared({ schema: { properties: { [name]: { const: name } }, required: [name] } });

    expect([(await tryData({ [name]: name })).status, (await tryData({ [name]: 1 })).status]).toEqual([202, 422]);
  });

  test.concurrent('matches a pattern without backtracking', async () => {
    const { tryData } = await declared({ schema: { pattern: '^(a+)+$' } });

    expect((await tryData(`${'a'.repeat(200)}!`)).body.detail).toMatch('must match pattern');
  });

  test('gives up on a schema that would take years, and says so', async () => {
    const twice = (at) => ({ allOf: Array(2).fill({ $ref: `#/$defs/level${at + 1}` }) });
    const levels = Array.from({ length: 60 }, (_, at) => [`level${at}`, at === 59 ? { type: 'object' } : twice(at)]);
    const { answer, tryData } = await declared({
      schema: { $ref: '#/$defs/level0', $defs: Object.fromEntries(levels) },
    });

    const refused = answer.status === 200 ? await tryData({}) : answer;

    expect(refused).toMatchObject({ status: 422, body: { detail: expect.stringMatching(/time/) } });
  });
});
