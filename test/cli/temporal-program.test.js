const { execFileSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');
const { findOnPath } = require('../../dist/runtime/embedded-temporal/find-on-path');
const { findTemporalProgram } = require('../../dist/runtime/embedded-temporal/temporal-program');
const { unpackArchive } = require('../../dist/runtime/embedded-temporal/temporal-sources');
const { freePort } = require('../support/free-port');

const PROGRAM = '#!/bin/sh\necho temporal\n';
const environment = process.env;
let folder, server, archive, downloads;

const find = (search) => findTemporalProgram({ configuredPath: null, report: () => {}, sources: [], ...search });
const cachedFiles = () => fs.readdirSync(path.join(folder, 'cache/hookline'));
const sourceOf = (name, download) => ({ name, fetchInto: (into) => unpackArchive(download, into) });

beforeEach(async () => {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-program-'));
  fs.writeFileSync(path.join(folder, 'temporal'), PROGRAM, { mode: 0o755 });
  const bytes = execFileSync('tar', ['-czf', '-', '-C', folder, 'temporal']);
  downloads = 0;
  server = http.createServer((_, response) => response.end(bytes, () => downloads++)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  archive = {
    url: `http://127.0.0.1:${server.address().port}/`,
    sha256: createHash('sha256').update(bytes).digest('hex'),
  };

  // A PATH with what unpacking needs, and without any `temporal` that this machine has.
  const tools = path.join(folder, 'tools');
  fs.mkdirSync(tools);
  for (const name of ['tar', 'gzip']) fs.symlinkSync(findOnPath(name), path.join(tools, name));
  process.env = { PATH: tools, XDG_CACHE_HOME: path.join(folder, 'cache') };
});

afterEach(() => {
  process.env = environment;
  server.close();
  fs.rmSync(folder, { recursive: true });
});

test('a configured program is used, by its absolute path', async () => {
  const program = path.join(folder, 'temporal');

  expect(await find({ configuredPath: path.relative('.', program) })).toBe(program);
});

test('a configured path that is no program names the setting', async () => {
  await expect(find({ configuredPath: folder })).rejects.toMatchObject({
    name: 'StartupError',
    message: `TEMPORAL_CLI_PATH is ${folder}, which is not a program that can be run.`,
  });
});

test('a program on PATH is used, and nothing is fetched', async () => {
  process.env.PATH += `:${folder}`;

  expect(await find({ sources: [sourceOf('a mirror', archive)] })).toBe(path.join(folder, 'temporal'));
  expect(downloads).toBe(0);
});

test('it is fetched once, from the first source that works, and then found in the cache', async () => {
  const closed = { ...archive, url: `http://127.0.0.1:${await freePort()}/` };
  const sources = [sourceOf('a closed port', closed), sourceOf('a mirror', archive)];

  const program = await find({ sources });

  expect(execFileSync(program, { encoding: 'utf8' })).toBe('temporal\n');
  expect(await find({ sources })).toBe(program);
  expect(downloads).toBe(1);
});

test('fetches that race leave one whole program', async () => {
  const sources = [sourceOf('a mirror', archive)];

  const [program] = await Promise.all([find({ sources }), find({ sources }), find({ sources })]);

  expect(cachedFiles()).toEqual([path.basename(program)]);
  expect(fs.readFileSync(program, 'utf8')).toBe(PROGRAM);
});

test('a download with another hash is not kept, and one line says why and what to do', async () => {
  const sources = [sourceOf('a mirror', { ...archive, sha256: '0'.repeat(64) })];

  await expect(find({ sources })).rejects.toThrow(/^.*a mirror: the download has the wrong hash.*TEMPORAL_CLI_PATH\.$/);
  expect(cachedFiles()).toEqual([]);
});
