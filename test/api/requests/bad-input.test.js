const { useCheckedScenarios } = require('../checked-scenarios');

const INVALID = '422 invalid_request';

/** For each call: a body that is right, and changes that are not, each with the field to blame. */
const CALLS = {
  'POST /v1/tenants': (s) => ({
    right: { id: `${s.tenantId}-new` },
    wrong: [
      ['id', { id: 'has space' }],
      ['id', { id: 'x'.repeat(129) }],
      ['name', { name: 'a\0b' }],
      ['name', { name: '\ud800' }],
      ['contacts.technical[0]', { contacts: { technical: ['ops@shop.example\r\nBcc: x@shop.example'] } }],
      ['contacts.admin', { contacts: { admin: [] } }],
      ['endpoint_quota', { endpoint_quota: -1 }],
      ['endpoint_quota', { endpoint_quota: 1e30 }],
      ['default_policy', { default_policy: 'nothing' }, '422 policy_not_found'],
    ],
    stored: `/v1/tenants/${s.tenantId}-new`,
  }),
  'POST /v1/api-keys': (s) => ({
    right: { role: 'tenant', tenant_id: s.tenantId },
    wrong: [
      ['role', { role: 'root' }],
      ['role', { role: undefined }],
      ['scope', { scope: ['*'] }],
      ['scopes[1]', { scopes: ['invoice.*', '*.paid'] }],
      ['expires_at', { expires_at: '2099-02-30T00:00:00Z' }],
      ['expires_at', { expires_at: '2001-01-01T00:00:00Z' }],
    ],
    stored: `/v1/api-keys?tenant_id=${s.tenantId}`,
  }),
  'PUT /v1/policies/never-stored': () => ({
    right: {},
    wrong: [
      ['extends', { extends: 'nothing' }, '422 policy_not_found'],
      ['timeout', { timeout: 10 }],
      ['timeout', { timeout: null }],
      ['retry.delays[1]', { retry: { delays: ['1s', '5'] } }],
      ['retry.delay', { retry: { delay: ['1s'] } }],
      ['retry.jitter', { retry: { jitter: 20 } }],
      ['on_429.max_wait', { extends: 'omi', on_429: { default_wait: '1s' } }],
    ],
    stored: '/v1/policies/never-stored',
  }),
  'POST /v1/events': (s) => ({
    right: { tenant_id: s.tenantId, type: 'invoice.paid', data: {} },
    wrong: [
      ['type', { type: undefined }],
      ['type', { type: 'invoice.*' }],
      ['type', { type: 'a\nb' }],
      ['data', { data: undefined }],
      ['payload', { data: undefined, payload: {} }],
      ['id', { id: '' }],
      ['id', { id: 'a.b' }],
      ['id', { id: 'x'.repeat(129) }],
      ['occurred_at', { occurred_at: '01/02/2026' }],
      ['occurred_at', { occurred_at: '2026-01-02T10:00:00' }],
      ['contains_pii', { contains_pii: 'no' }],
      ['ordering_key', { ordering_key: 'a\0' }],
    ],
    stored: `/v1/events?tenant_id=${s.tenantId}`,
  }),
  'POST /v1/webhook-endpoints': (s) => ({
    right: { tenant_id: s.tenantId, url: s.receiver.url },
    wrong: [['url', { url: undefined }], ...WRONG_ENDPOINT_FIELDS],
    stored: `/v1/webhook-endpoints?tenant_id=${s.tenantId}`,
  }),
  'PATCH {endpoint}': (s) => ({
    right: { description: 'Changed', status: 'paused' },
    wrong: [['status', { status: 'deleted' }], ['tenant_id', { tenant_id: 'default' }], ...WRONG_ENDPOINT_FIELDS],
    stored: s.path,
  }),
  'POST {endpoint}/secret/rotate': (s) => ({
    right: {},
    wrong: [
      ['overlap', { overlap: '24' }],
      ['secret', { secret: 'short' }],
    ],
    stored: `${s.path}/secret`,
  }),
  'POST {endpoint}/recoveries': (s) => ({
    right: { since: '2026-01-02' },
    wrong: [
      ['since', { since: undefined }],
      ['until', { until: '2026-01-01' }],
      ['dryrun', { dryrun: true }],
      ['endpoint_id', { endpoint_id: 'ep_other' }],
    ],
    stored: `${s.path}/recoveries`,
  }),
  'POST /v1/recoveries': (s) => ({
    right: { since: '2026-01-02', tenant_id: s.tenantId },
    wrong: [
      ['select', { select: 'lost' }],
      ['event_types', { event_types: [] }],
      ['tag', { tag: ' ' }],
    ],
    stored: `/v1/recoveries?tenant_id=${s.tenantId}`,
  }),
};

const WRONG_ENDPOINT_FIELDS = [
  ['url', { url: 'shop.example/hooks' }],
  ['url', { url: 'https://https://127.0.0.1/' }],
  ['url', { url: 'https:///127.0.0.1' }],
  ['url', { url: 'ftp://127.0.0.1/' }],
  ['url', { url: 'http://127.0.0.1:99999/' }],
  ['policy', { policy: 'nothing' }, '422 policy_not_found'],
  ['event_type', { event_type: ['a'] }],
  ['event_types', { event_types: 'invoice.paid' }],
  ['event_types[0]', { event_types: ['in*voice'] }],
  ['headers.X-Count', { headers: { 'X-Count': 1 } }],
  ['metadata', { metadata: ['a'] }],
  ['max_in_flight', { max_in_flight: 0 }],
  ['rate_limit.per', { rate_limit: { count: 1 } }],
];

const scenario = useCheckedScenarios();

test.concurrent.each(Object.keys(CALLS))('%s names the field at fault, and stores nothing', async (call) => {
  const s = await scenario();
  const [method, path] = call.replace('{endpoint}', s.path).split(' ');
  const { right, wrong, stored } = CALLS[call](s);
  const before = await s.api.request('GET', stored);
  for (const [field, change, problem = INVALID] of wrong) {
    const outcome = await s.api.outcome(method, path, { ...right, ...change });
    expect({ change, outcome }).toEqual({ change, outcome: `${problem} ${field}` });
  }
  expect((await s.api.request('GET', stored)).text).toBe(before.text);
  expect(await s.api.outcome(method, path, right)).toMatch(/^20\d$/);
});

test.concurrent.each([
  'limit=0',
  'limit=1.5',
  'limit=ten',
  'limit=1&limit=2',
  'cursor=%00',
  'cursor=nonsense',
  'status=lost',
  'error_class=500',
  'since=yesterday',
  'until=2026-13-01',
  'event_id=%00',
  'event_type=%00',
  'stauts=dead',
])('the query %s is refused by name', async (query) => {
  expect(await scenario.service.api.outcome('GET', `/v1/deliveries?${query}`)).toBe(
    `${INVALID} ${query.split('=')[0]}`,
  );
});

test.concurrent('a body that is no JSON object is refused', async () => {
  const publish = (body) => scenario.service.api.outcome('POST', '/v1/events', body);
  const latin1 = Buffer.from('{"type":"a","data":"café"}', 'latin1');
  for (const body of ['{"type":"a","data":1', "{'type':'a'}", '{"type":"a","data":[1,]}', '{}{}', latin1]) {
    expect(await publish(body)).toBe('400 malformed_request body');
  }
  for (const body of ['[]', '7', '"text"']) expect(await publish(body)).toBe(`${INVALID} body`);
  expect(await publish('{"type":"a","data":1,"d\\u0061ta":2}')).toBe(`${INVALID} data`);
});

test.concurrent('a body works as people save and send it', async () => {
  const s = await scenario();
  const body = `{\r\n\t"tenant_id": " ${s.tenantId} ",\r\n\t"type": "invoice.paid ",\r\n\t"data": 1\r\n}\r\n`;
  const sends = [
    [`\ufeff${body}`, 'application/json'],
    [body, 'Application/JSON; charset=UTF-8'],
    [body, 'application/x-www-form-urlencoded'],
    [body, 'text/plain'],
  ];
  for (const [text, type] of sends) await s.api.post('/v1/events', text, { 'content-type': type });
  expect(await s.api.ids(`/v1/events?tenant_id=${s.tenantId}&type=invoice.paid`)).toHaveLength(sends.length);
});

test.concurrent('a time works as people write it, in a body and unescaped in a query', async () => {
  const s = await scenario({ endpoint: { event_types: ['none'] } });
  const spellings = [
    '2026-03-01T08:00:00Z',
    '2026-03-01 08:00 UTC',
    '2026-03-01T10:00:00.000000+0200',
    '2026-03-01 10:00:00+02',
  ];
  for (const occurred_at of spellings) {
    const { id } = await s.publish({ occurred_at });
    expect(await s.api.list(`/v1/events?tenant_id=${s.tenantId}&since=${occurred_at}`)).toContainEqual(
      expect.objectContaining({ id, occurred_at: '2026-03-01T08:00:00.000Z' }),
    );
  }
});
