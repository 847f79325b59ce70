// Installs the package as a user does, in an empty folder outside the checkout, and follows the README's quick start.
// usage: node scripts/check-install.js [tarball] [git]      (both unless one is named)
const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { promisify } = require('node:util');
const { apiClient } = require('../test/support/api');
const { until } = require('../test/support/until');
const { build } = require('./build');

const root = path.join(__dirname, '..');

/** A user's shell: without Hookline's settings, and without what `npm run` adds for this checkout. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(HOOKLINE_|DATABASE_URL|TEMPORAL_(?!CLI_PATH)|NODE_(ENV|PATH)|GIT_(DIR|INDEX)|npm_(?!config_)|npm_config_local_prefix)/.test(
          name,
        ),
    ),
  ),
  PATH: process.env.PATH.split(path.delimiter)
    .filter((folder) => !folder.endsWith('node_modules/.bin'))
    .join(path.delimiter),
  // Where the package's program is missing, npx must fail, and not fetch another package of that name.
  npm_config_yes: 'false',
};

async function run(cwd, command, args, moreEnv) {
  const running = promisify(execFile)(command, args, { cwd, env: { ...env, ...moreEnv }, timeout: 900_000 });
  return (await running.catch((error) => Promise.reject(new Error(error.message + error.stdout)))).stdout;
}

/** Each gives what follows `npm install`, made from the files as they are now, committed or not. */
const SOURCES = {
  async tarball(scratch) {
    const [{ filename }] = JSON.parse(await run(root, 'npm', ['pack', '--json', '--pack-destination', scratch]));
    return path.join(scratch, filename);
  },
  async git(scratch) {
    const repository = path.join(scratch, 'hookline.git');
    const git = (...args) => run(root, 'git', ['--git-dir', repository, '--work-tree', root, ...args]);
    await run(scratch, 'git', ['init', '--bare', repository]);
    await git('add', '--all');
    const author = ['user.name=check', 'user.email=check@example.com', 'commit.gpgSign=false'];
    await git(...author.flatMap((setting) => ['-c', setting]), 'commit', '--no-verify', '--message', 'Install me');
    return `git+${pathToFileURL(repository)}`;
  },
};

async function checkPages(url) {
  for (const page of ['/', '/docs']) {
    const html = await (await fetch(url + page)).text();
    const files = [...html.matchAll(/(?:src|href)="([^":]+\.(?:js|css))"/g)].map((match) => match[1]);
    const base = new URL(/<base href="(.*?)"/.exec(html)?.[1] ?? page, url);
    assert(
      files.some((file) => file.endsWith('.js')),
      `${page} loads no script: ${html}`,
    );
    for (const file of [...files, '/openapi.json']) assert.equal((await fetch(new URL(file, base))).status, 200, file);
  }
}

/** Compiles one program as ESM and as CommonJS against the installed types, and runs both. */
async function checkLibraries(folder, url, adminKey) {
  const sources = ['app.mts', 'app.cts'];
  for (const name of sources) fs.copyFileSync(path.join(__dirname, 'check-install/app.ts'), path.join(folder, name));
  const options = ['--strict', '--module', 'nodenext', '--target', 'es2022', '--types', 'node'];
  const typeRoots = ['--typeRoots', path.join(root, 'node_modules/@types')];
  await run(folder, process.execPath, [require.resolve('typescript/bin/tsc'), ...options, ...typeRoots, ...sources]);
  for (const program of ['app.mjs', 'app.cjs']) {
    const printed = await run(folder, process.execPath, [program], { HOOKLINE_URL: url, HOOKLINE_API_KEY: adminKey });
    assert.equal(printed, 'Received 4200\n');
  }
}

async function check(source, scratch) {
  const { followQuickStart } = require('./check-install/quick-start');
  const folder = path.join(scratch, source);
  fs.mkdirSync(folder);
  // Without it, npm would install into any project that it finds further up.
  fs.writeFileSync(path.join(folder, 'package.json'), '{}');
  await run(folder, 'npm', ['install', '--no-audit', '--no-fund', await SOURCES[source](scratch)]);

  await followQuickStart({ folder, env }, async (url) => {
    const adminKey = fs.readFileSync(path.join(folder, '.hookline/admin.key'), 'utf8').trim();
    await until(async () => {
      const { data } = await apiClient(url, adminKey).get('/v1/deliveries');
      assert.deepEqual(
        data.map(({ status }) => status),
        ['delivered'],
      );
      return true;
    });
    await checkPages(url);
    await checkLibraries(folder, url, adminKey);
  });
}

async function main(named) {
  const unknown = named.find((name) => !Object.hasOwn(SOURCES, name));
  if (unknown) throw new Error(`"${unknown}" is not one of ${Object.keys(SOURCES).join(', ')}.`);
  await build(['server']);
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-install-'));
  process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
  for (const source of named.length > 0 ? named : Object.keys(SOURCES)) {
    const startedMs = performance.now();
    await check(source, scratch);
    console.log(`Installed from ${source}, and it works (${Math.round((performance.now() - startedMs) / 1000)} s)`);
  }
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
