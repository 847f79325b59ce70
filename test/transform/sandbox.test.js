const { execFileSync } = require('node:child_process');
const fc = require('fast-check');
const { FairTurns } = require('../../dist/core/destinations/transform/fair-turns');
const { Sandbox } = require('../../dist/core/destinations/transform/sandbox');
const { handlerOf, runScript } = require('./run-script');

const run = (statements, options) => runScript(handlerOf(statements), options);
const bodyOf = async (statements, options) => (await run(statements, options)).request.body;
const failed = (line, message) => ({ kind: 'failed', line, message: expect.stringContaining(message) });

describe('what a script is given', () => {
  test('the event, and no credential of the endpoint', async () => {
    const receiver = { url: 'https://user:pass@example.com/hook?v=1', headers: { Authorization: 'Bearer B' } };
    const options = { data: '{"a":1}', event: { tags: '["t"]' }, metadata: { m: 2 }, variables: { v: '3' }, receiver };
    expect(JSON.parse(await bodyOf('w.payload = { ...w }', options))).toEqual({
      payload: { a: 1 },
      eventType: 'invoice.paid',
      id: 'evt_1',
      occurredAt: '2027-01-15T08:00:00.000Z',
      tags: ['t'],
      metadata: { m: 2 },
      env: { v: '3' },
      method: 'POST',
      url: 'https://example.com/hook?v=1',
      headers: {},
      cancel: false,
    });
  });

  test.each(['process', 'require', 'fetch', 'setTimeout', 'performance', 'std', 'os'])('no %s', async (name) => {
    expect(await bodyOf(`w.payload = w.constructor.constructor('return typeof ${name}')()`)).toBe('"undefined"');
  });

  test.each(['Date.now()', 'new Date()', 'Date()', 'new (new Date(0).constructor)()', 'new (class extends Date {})()'])(
    'no clock in %s',
    async (code) => expect(await run(code)).toEqual(failed(2, 'no clock')),
  );

  test('no randomness', async () => expect(await run('Math.random()')).toEqual(failed(2, 'no randomness')));

  test('dates are in UTC whatever the zone of the machine', () => {
    const statements =
      "w.payload = [new Date(2027, 6, 1).toISOString(), new Date(0).getHours(), Date.parse('1970-01-01T00:00')]";
    const program = `const { runScript, handlerOf } = require(${JSON.stringify(require.resolve('./run-script'))});
      runScript(handlerOf(${JSON.stringify(statements)})).then(({ request }) => console.log(request.body))`;
    const printed = execFileSync(process.execPath, ['-e', program], { env: { TZ: 'Asia/Tokyo' } });
    expect(JSON.parse(printed)).toEqual(['2027-07-01T00:00:00.000Z', 0, 0]);
  });

  test('nothing that an earlier run left', async () => {
    const script = `let runs = 0;\n${handlerOf('w.payload = [++runs, globalThis.left, [].left]; globalThis.left = Array.prototype.left = 1')}`;
    const results = await Promise.all([1, 2, 3].map(() => runScript(script, { scriptId: 'same' })));
    expect(results.map(({ request }) => request.body)).toEqual(Array(3).fill('[1,null,null]'));
  });
});

describe('long numbers', () => {
  const data =
    '{"id":1234567890123456789012,"exact":0.12345678901234567890123,"huge":1e999,"text":"~0~5","n":-9007199254740993}';

  test('pass through, also where they are moved or written by the script', async () => {
    expect(await bodyOf('', { data })).toBe(data);
    expect(await bodyOf('w.payload = JSON.stringify(w.payload)', { data })).toBe(data);
    expect(
      await bodyOf('const { id, exact } = w.payload; w.payload = [[id], "#" + id, `${exact}`, id > 5]', { data }),
    ).toBe('[[1234567890123456789012],"#1234567890123456789012","0.12345678901234567890123",true]');
  });

  test('any data comes through a script that changes nothing', () =>
    fc.assert(
      fc.asyncProperty(fc.jsonValue({ stringUnit: 'binary' }), fc.bigInt(), async (value, id) => {
        const text = `{"value":${JSON.stringify(value)},"id":${id}}`;
        expect(await bodyOf('', { data: text })).toBe(text);
      }),
      { seed: 17 },
    ));
});

describe('a script that misbehaves fails, and the next one runs', () => {
  test.each([
    ['a throw', '\nw.payload.a.b', failed(3, 'TypeError')],
    ['a throw of a string', "\nif (w.id) throw 'no\\0'", failed(3, 'it threw "no')],
    ['a loop', 'for (;;) w.id.trim()', failed(2, '5,000,000 steps')],
    ['a loop that catches', 'for (;;) try { for (;;); } catch {}', failed(expect.any(Number), 'steps')],
    ['backtracking', "/(a+)+$/.test('a'.repeat(60) + '!')", failed(2, 'steps')],
    ['recursion', '(function f() { f(); })()', failed(2, 'nested too deeply')],
    ['deep data', 'let a = []; for (let i = 0; i < 1e5; i++) a = [a]; w.payload = a', { kind: 'failed' }],
    ['allocation', 'const all = []; for (;;) all.push(new Uint8Array(1e6))', failed(2, '64 MiB')],
    ['small allocations', 'for (let a = {}; ; ) a = { a, b: [a] }', { message: expect.stringContaining('64 MiB') }],
    [
      'a long built-in',
      'Array.prototype.indexOf.call({ length: 2 ** 52 }, 1)',
      { message: expect.stringMatching(/3 s|steps/) },
    ],
    ['a slow search', "'a'.repeat(2e7).indexOf('a'.repeat(1e7) + 'b')", failed(null, 'more than 3 s')],
    ['endless promises', 'return (async () => { for (;;) await 1; })()', { message: expect.stringContaining('steps') }],
    ['a promise that hangs', 'return new Promise(() => {})', failed(null, 'never settled')],
    ['a large body', "w.payload = 'x'.repeat(300000)", failed(null, 'too large')],
    ['a huge body', "w.payload = 'x'.repeat(5e6)", failed(null, 'too large')],
    ['no return', 'return', failed(null, 'return webhook')],
    ['only the payload returned', 'return { text: 1 }', failed(null, 'no payload')],
    ['tampering', 'Object.prototype.toJSON = () => 7', failed(null, 'return webhook')],
  ])('%s', async (_, statements, expected) => {
    expect(await run(statements)).toMatchObject(expected);
    expect(await bodyOf('w.payload = 1')).toBe('1');
  });
});

test('an async handler, a heavy one and the largest event all succeed', async () => {
  expect((await runScript('const handler = async (w) => (await 1, w)')).request.body).toBe('{}');
  expect(await bodyOf('let n = 0; while (n < 1e6) n++; w.payload = n')).toBe('1000000');
  const data = JSON.stringify(Array.from({ length: 80_000 }, (_, n) => ({ n })));
  expect(await bodyOf('w.payload = w.payload.map((it) => ({ ...it }))', { data })).toBe(data);
});

describe('turns', () => {
  const job = (statements) => ({ script: handlerOf(statements), input: '{"payload":1}', maxOutputLength: 99 });

  test("light scripts, the same tenant's too, do not wait for a backlog of loops", async () => {
    const sandbox = new Sandbox();
    const order = [];
    const start = (tenantId, scriptId, statements) =>
      sandbox.run({ tenantId, scriptId }, job(statements), Infinity).then(() => order.push(scriptId));
    const loops = Array.from({ length: 6 }, () => start('a', 'loop', 'for (;;);'));
    await Promise.all([...loops, start('a', 'own', ''), start('b', 'other', '')]);
    expect(order.slice(-2)).toEqual(['loop', 'loop']);
  });

  test('a run whose turn does not come in time is given back', async () => {
    expect(await new Sandbox().run({ tenantId: 'a', scriptId: 'a' }, job(''), -1)).toEqual({ kind: 'busy' });
  });

  test('time is shared by tenant, however many scripts each has', () => {
    const turns = new FairTurns();
    const waiting = [...'123456789'].map((scriptId) => ({ tenantId: 'many', scriptId, ms: 10 }));
    waiting.push({ tenantId: 'one', scriptId: 'x', ms: 1 });
    const used = { many: 0, one: 0 };
    for (let turn = 0; turn < 110; turn++) {
      const [next] = turns.inOrder(waiting);
      turns.charge(next, next.ms);
      used[next.tenantId] += next.ms;
    }
    expect(used).toEqual({ many: 100, one: 100 });
  });
});
