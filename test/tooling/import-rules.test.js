const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const root = path.join(__dirname, '../..');

const CORE = ['domain', 'store', 'destinations', 'mail', 'dispatch', 'operations'].map((name) => `core/${name}`);
const SERVER = [...CORE, 'workflows', 'activities', 'workers', 'api'];
const MAY_IMPORT = {
  'core/domain': [],
  'core/store': ['core/domain'],
  'core/destinations': ['core/domain'],
  'core/mail': ['core/domain', 'core/destinations'],
  'core/dispatch': ['core/domain', 'core/store'],
  'core/operations': CORE,
  workflows: ['core/domain'],
  activities: ['core/operations'],
  workers: [...CORE, 'workflows', 'activities'],
  api: ['core/domain', 'core/store', 'core/operations'],
  runtime: SERVER,
  cli: [...SERVER, 'runtime', 'client'],
  console: ['client'],
  client: [],
};
const FOLDERS = Object.keys(MAY_IMPORT);

/** Lints each line as a file of its own in that folder, and gives the cases that the import rules refuse. */
function refusedAmong(cases) {
  const project = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-lint-'));
  try {
    fs.copyFileSync(path.join(root, '.oxlintrc.json'), path.join(project, '.oxlintrc.json'));
    cases.forEach(([folder, line], index) => {
      fs.mkdirSync(path.join(project, folder), { recursive: true });
      fs.writeFileSync(path.join(project, folder, `${index}.ts`), line);
    });
    const { stdout } = spawnSync(path.join(root, 'node_modules/.bin/oxlint'), ['--format=json'], { cwd: project });
    const refusals = JSON.parse(stdout).diagnostics.filter(({ code }) => /restricted-imports|node-protocol/.test(code));
    const indexes = new Set(refusals.map(({ filename }) => Number(path.basename(filename, '.ts'))));
    return cases.filter((_, index) => indexes.has(index));
  } finally {
    fs.rmSync(project, { recursive: true });
  }
}

test.each([
  ['its top', ''],
  ['a subfolder', '/inner'],
])('a folder imports, from %s, just the folders that it may', (_, below) => {
  const pairs = FOLDERS.flatMap((from) => FOLDERS.filter((to) => to !== from).map((to) => [from, to]));
  const caseOf = ([from, to]) => [from + below, `import { thing } from '${path.relative(from + below, to)}/thing';`];
  const forbidden = pairs.filter(([from, to]) => !MAY_IMPORT[from].includes(to));

  expect(refusedAmong(pairs.map(caseOf))).toEqual(forbidden.map(caseOf));
});

test('the exceptions go no further than they say', () => {
  const allowed = [
    ['core/domain', "import { z } from 'zod';"],
    ['workflows', "import type { Activities } from '../activities/send';"],
    ['activities', "import type { Answer } from '../core/domain/thing';"],
    ['api', "import { normalizeUrl } from '../core/destinations/http/receiver-url';"],
    ['api', "import { secretRefusal } from '../core/destinations/secrets';"],
    ['console/alerts', "import { useList } from '../api/use-list';"],
  ];
  const forbidden = [
    ['core/domain', "import { readFile } from 'node:fs/promises';"],
    ['core/domain', "import { readFile } from 'fs';"],
    ['core/domain', "import { request } from 'undici';"],
    ['core/domain', "export { thing } from '../store/thing';"],
    ['workflows', "import { connect } from 'node:net';"],
    ['workflows', "import type { Row } from '../core/store/thing';"],
    ['api', "import { createHttpClient } from '../core/destinations/http/http-client';"],
    ...[...CORE, 'api'].map((folder) => [folder, "import { Client } from '@temporalio/client';"]),
  ];

  expect(refusedAmong([...allowed, ...forbidden])).toEqual(forbidden);
});
