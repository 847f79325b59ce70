const { useCliInProcess } = require('../config/cli-in-process');

const start = useCliInProcess();
const url = 'http://127.0.0.1:9';
const SCRIPT = 'function handler(w) {\n\tw.payload = [w.payload, w.env.KEY]; // é\n\treturn w;\n}\n';

test('a script is previewed, set, shown and removed', async () => {
  const { api, run } = await start();
  const { id } = await api.post('/v1/webhook-endpoints', { url });
  expect(await run(['transform', 'preview', '-f', '-', '--data', '1234567890123456789'], SCRIPT)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('[1234567890123456789,null]'),
  });
  expect(await run(['transform', 'set', id, '-f', '-'], '\nfunction (')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('line 2'),
  });
  await run(['transform', 'set', id, '-f', '-'], SCRIPT);
  expect((await run(['transform', 'show', id])).stdout).toBe(SCRIPT);
  await run(['transform', 'set', id, '--ready-made', 'cloudevents']);
  expect((await run(['transform', 'preview', '--endpoint', id])).stdout).toContain('application/cloudevents+json');
  await run(['transform', 'remove', id]);
  expect((await api.get(`/v1/webhook-endpoints/${id}`)).transform).toBeNull();
});

test('an export holds scripts exactly, and their variables only on request', async () => {
  const [source, target] = [await start(), await start()];
  const scripts = [SCRIPT, `  ${SCRIPT.replaceAll('\n', '\r\n')}/* \u202e */\n\n`];
  for (const [at, transform] of scripts.entries()) {
    const fields = { transform, transform_enabled: at === 0, transform_variables: { KEY: 'hidden' } };
    await source.api.post('/v1/webhook-endpoints', { id: `e${at}`, url, ...fields });
  }
  const masked = await source.exported();
  expect(masked).not.toContain('hidden');
  expect(await source.apply(masked)).toMatchObject({ code: 0, changes: [] });
  expect(await target.apply(await source.exported('--secrets'))).toMatchObject({ code: 0, failures: [] });
  expect(await target.api.get('/v1/webhook-endpoints/e1')).toMatchObject({
    transform: scripts[1],
    transform_enabled: false,
    transform_variables: { KEY: 'hidden' },
  });

  const file = (fields) => `endpoints:\n  - { id: e0, url: '${url}', ${fields} }`;
  expect(await source.apply(file("transform: '{'"))).toMatchObject({ code: 1 });
  await source.apply(file('transform_variables: { VERSION: 1.10 }'));
  expect(await source.api.get('/v1/webhook-endpoints/e0')).toMatchObject({
    transform: SCRIPT,
    transform_variables: { VERSION: '1.10' },
  });
});
