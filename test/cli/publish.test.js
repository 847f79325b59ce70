const fs = require('node:fs');
const path = require('node:path');
const { until } = require('../support/until');
const { jsonLines, newFolder } = require('./run-cli');
const { shareService } = require('./shared-service');

const newTenant = shareService();
const EXACT = '{"b":1,"10":2, "a":1.0,"n":9007199254740993,"x":1e400,"s":"é😀\u2028\\u0000$&"}';
const lineOf = (n) => `{"type":"a.b","data":{"n":${n}}}\n`;
const linesOf = (count) => Array.from({ length: count }, (_, at) => lineOf(at + 1)).join('');

function fileWith(content) {
  const file = path.join(newFolder(), 'events.json');
  fs.writeFileSync(file, content);
  return file;
}

async function publisher() {
  const t = await newTenant();
  return {
    ...t,
    publish: (args, input) => t.run(['publish', '--tenant', t.tenant, ...args], { input }),
    stored: async () => (await t.api.get(`/v1/events?tenant_id=${t.tenant}`)).data,
    contentOf: async ({ id }) => (await t.api.request('GET', `/v1/events/${id}/content?tenant_id=${t.tenant}`)).text,
  };
}

test.concurrent('data from a flag reaches the receiver byte for byte, and --wait tells of each attempt', async () => {
  const { publish, addEndpoint } = await publisher();
  const { receiver } = await addEndpoint('quick', 503, 204);
  const { code, stdout } = await publish(['a.b', '--data', EXACT, '--id', 'one', '--wait']);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^Published one: 1 delivery\.\n.*attempt 1: .*503.*\n.*attempt 2: HTTP 204.*\n.*delivered after 2/,
  );
  expect(receiver.requests[1].body.split('"data":')[1]).toBe(`${EXACT}}`);
});

test.concurrent('--wait fails when a delivery does', async () => {
  const { publish, addEndpoint } = await publisher();
  await addEndpoint('once', 500);
  expect(await publish(['a.b', '-d', '1', '--wait'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('dead'),
  });
});

const PRETTY = '{\r\n  "a": [1.50,\r\n 2]\r\n}';
const [FIRST, SECOND] = [EXACT, PRETTY].map((data) => `{"type":"a.b","data":${data}}`);

test.concurrent.each([
  ['one after another, as Windows saves them', [], `\ufeff${FIRST}\r\n\r\n${SECOND}`],
  ['an array', [], `[\n${FIRST},\n${SECOND}\n]\n`],
  ["the API's batch", [], `{"events": [${FIRST}, ${SECOND}]}`],
  ['data alone, with a type', ['a.b'], `${EXACT}\n${PRETTY}\n`],
])("a file of events keeps each one's data: %s", async (_, args, content) => {
  const { publish, contentOf } = await publisher();
  const { stdout } = await publish([...args, '--file', fileWith(content), '--json']);
  expect(await Promise.all(jsonLines(stdout).map(contentOf))).toEqual([EXACT, PRETTY]);
});

test.concurrent.each([
  ['broken JSON', `${lineOf(1)}\n{"type":"a.b","data":{n:2}}\n`, /^hookline: Line 3 is not JSON: .*double quotes/],
  [
    'a misspelt field',
    `${lineOf(1)}{"type":"a.b","data":2,"tennant":"x"}`,
    /^hookline: Line 2: tennant: is not a known/,
  ],
  ['data where an event is due', `[${lineOf(1)},{"n":2}]`, /^hookline: Event 2 of the list on line 1 is no event/],
  ['another encoding', Buffer.from('{"type":"a.b","data":"é"}', 'latin1'), /is not UTF-8/],
  ['nothing', '\n', /holds no JSON/],
])('a file with %s is refused in one line, and nothing is published', async (_, content, message) => {
  const { publish, stored } = await publisher();
  const { code, stdout, stderr } = await publish(['--file', fileWith(content)]);
  expect({ code, stdout, lines: stderr.trimEnd().split('\n') }).toEqual({
    code: 1,
    stdout: '',
    lines: [expect.stringMatching(message)],
  });
  expect(await stored()).toEqual([]);
});

test.concurrent('a long input that fails half-way says how far it got, and can be run again', async () => {
  const { publish, stored } = await publisher();
  const broken = await publish(['--id-prefix', 'run', '--file', fileWith(`${linesOf(1200)}{`)]);
  expect(broken.code).toBe(1);
  expect(broken.stderr).toMatch(/^Published 1,000 events, up to and including line 1000.*\nhookline: Line 1201/);
  const before = await stored();
  expect(await publish(['--id-prefix', 'run'], linesOf(1001))).toMatchObject({ code: 0 });
  expect(await stored()).toEqual([expect.objectContaining({ id: 'run-1001' }), ...before.slice(0, -1)]);
});

test.concurrent('events from a pipe that stays open go out as they come', async () => {
  const { launch, tenant, stored } = await publisher();
  const run = launch(['publish', '--tenant', tenant]);
  for (const count of [1, 2]) {
    run.child.stdin.write(lineOf(count));
    await until(async () => (await stored()).length === count);
  }
  run.child.stdin.end();
  const told = { code: 0, stdout: 'Published 2 events: 0 deliveries.\n', stderr: '2 events matched no endpoint.\n' };
  expect(await run.ended).toEqual(told);
});

test.concurrent('flags fill in what an event leaves out', async () => {
  const { publish, stored } = await publisher();
  const flags = ['--ordering-key', 'k', '--occurred-at', '2026-01-31 09:30 UTC', '--contains-pii'];
  await publish(flags, `${lineOf(1)}{"type":"a.b","data":2,"ordering_key":"own"}`);
  const filled = { occurred_at: '2026-01-31T09:30:00.000Z', contains_pii: true };
  expect(await stored()).toMatchObject([
    { ...filled, ordering_key: 'own' },
    { ...filled, ordering_key: 'k' },
  ]);
  expect(await publish(['--id', 'one'], linesOf(2))).toMatchObject({ code: 2 });
});
