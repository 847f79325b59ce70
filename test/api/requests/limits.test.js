const { gzipSync } = require('node:zlib');
const { useCheckedScenarios } = require('../checked-scenarios');
const { ONE_ATTEMPT } = require('../short-policies');

const MIB = 1024 * 1024;

function eventOfBytes(bytes, filler = 'x') {
  const [head, tail] = ['{"type":"big","data":"', '"}'];
  return head + filler.repeat(Math.ceil((bytes - head.length - tail.length) / Buffer.byteLength(filler))) + tail;
}
const eventNested = (depth) => `{"type":"deep","data":${'['.repeat(depth)}${']'.repeat(depth)}}`;
const batchOf = (...events) => `{"events":[${events}]}`;

const scenario = useCheckedScenarios();

async function publisher(options) {
  const s = await scenario({ policy: ONE_ATTEMPT, ...options });
  const to = (path) => (body, headers) => s.api.outcome('POST', `${path}?tenant_id=${s.tenantId}`, body, headers);
  const stored = async () => (await s.api.ids(`/v1/events?tenant_id=${s.tenantId}&include_data=false`)).length;
  return { ...s, one: to('/v1/events'), batch: to('/v1/events/batch'), stored };
}

test.concurrent('an event may be 1 MiB, counted in bytes, alone or in a batch', async () => {
  const s = await publisher();
  expect(await s.one(eventOfBytes(MIB))).toBe('202');
  expect((await s.receiver.received(1))[0].raw.length).toBeGreaterThan(MIB);
  expect(await s.one(eventOfBytes(MIB + 1))).toMatch(/^413 too_large/);
  expect(await s.one(eventOfBytes(MIB + 1, '語'))).toMatch(/^413 too_large/);
  expect(await s.batch(batchOf(eventOfBytes(50), eventOfBytes(MIB + 100, '語')))).toBe('413 too_large events[1].data');
  expect(await s.stored()).toBe(1);
});

test.concurrent('a compressed body is measured as it unpacks', async () => {
  const s = await publisher();
  expect(await s.one(gzipSync(eventOfBytes(2 * MIB)), { 'content-encoding': 'gzip' })).toMatch(/^41[35] /);
  expect(await s.stored()).toBe(0);
});

test.concurrent('a batch may hold 1,000 events and 16 MiB', async () => {
  const s = await publisher({ endpoint: { event_types: ['none'] } });
  expect(await s.batch(batchOf(...Array(1001).fill(eventOfBytes(30))))).toBe('422 invalid_request events');
  expect(await s.batch(batchOf(...Array(17).fill(eventOfBytes(MIB - 100))))).toMatch(/^413 too_large/);
  expect(await s.batch(batchOf(...Array(1000).fill(eventOfBytes(16_700))))).toBe('202');
  expect(await s.stored()).toBe(1000);
});

test.concurrent('data may nest 100 deep', async () => {
  const s = await publisher();
  expect([await s.one(eventNested(100)), await s.batch(batchOf(eventNested(100)))]).toEqual(['202', '202']);
  expect(await s.one(eventNested(101))).toBe('422 invalid_request data');
  expect(await s.batch(batchOf(eventNested(500_000)))).toBe('422 invalid_request events[0].data');
  expect(await s.stored()).toBe(2);
});

test.concurrent('a page holds 50 rows unless asked, and 250 at most', async () => {
  const s = await publisher({ endpoint: { event_types: ['none'] } });
  await s.publishMany(251);
  const path = `/v1/events?tenant_id=${s.tenantId}`;
  expect((await s.api.get(path)).data).toHaveLength(50);
  expect((await s.api.get(`${path}&limit=250`)).data).toHaveLength(250);
  expect(await s.api.outcome('GET', `${path}&limit=251`)).toBe('422 invalid_request limit');
});
