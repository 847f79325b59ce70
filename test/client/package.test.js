// `hookline/client` as another project loads it. Inside this package, its own name resolves through `exports`.
const path = require('node:path');
const { launch } = require('../cli/run-cli');

const node = (...args) => launch(process.execPath, args, { cwd: path.join(__dirname, '../..') }).ended;

test.concurrent('ESM imports its names, and gets the same classes as CommonJS', async () => {
  const script = `
    import { Hookline, HooklineError, rawJson } from 'hookline/client';
    import { createRequire } from 'node:module';
    const required = createRequire(process.cwd() + '/')('hookline/client');
    console.log(Hookline === required.Hookline, HooklineError === required.HooklineError, typeof rawJson);`;
  expect((await node('--input-type=module', '--eval', script)).stdout).toBe('true true function\n');
});

test.concurrent('it loads none of the server', async () => {
  const { stdout } = await node('--print', "require('hookline/client'); JSON.stringify(Object.keys(require.cache))");
  const others = JSON.parse(stdout).filter((file) => !file.includes('/dist/client/'));
  expect(others).toEqual([]);
});

test.concurrent('its types take right calls, and refuse wrong ones', async () => {
  const options = [
    '--noEmit',
    '--strict',
    '--skipLibCheck',
    '--module',
    'node16',
    '--target',
    'es2022',
    '--types',
    'node',
  ];
  const compiled = await node(require.resolve('typescript/bin/tsc'), ...options, path.join(__dirname, 'typed-use.mts'));
  expect(compiled).toEqual({ code: 0, stdout: '', stderr: '' });
});
