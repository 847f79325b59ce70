const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const root = path.join(__dirname, '../..');

const MAY_IMPORT = {
  domain: [],
  store: ['domain'],
  outbound: ['domain'],
  operations: ['domain', 'store', 'outbound'],
  workflows: ['domain'],
  activities: ['operations'],
  workers: ['domain', 'store', 'outbound', 'operations', 'workflows', 'activities'],
  api: ['domain', 'store', 'operations'],
  console: ['client'],
  client: [],
  cli: ['domain', 'store', 'outbound', 'operations', 'workflows', 'activities', 'workers', 'api', 'console', 'client'],
};
const FOLDERS = Object.keys(MAY_IMPORT);

/** Lints each line as a file of its own in that folder of src/, and gives the cases that the import rules refuse. */
function refusedAmong(cases) {
  const project = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-lint-'));
  try {
    fs.copyFileSync(path.join(root, '.oxlintrc.json'), path.join(project, '.oxlintrc.json'));
    cases.forEach(([folder, line], index) => {
      fs.mkdirSync(path.join(project, 'src', folder), { recursive: true });
      fs.writeFileSync(path.join(project, 'src', folder, `${index}.ts`), line);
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
  ['its top', '', '../'],
  ['a subfolder', '/inner', '../../'],
])('a folder imports, from %s, just the folders that it may', (_, below, up) => {
  const pairs = FOLDERS.flatMap((from) => FOLDERS.filter((to) => to !== from).map((to) => [from, to]));
  const caseOf = ([from, to]) => [from + below, `import { thing } from '${up}${to}/thing';`];
  const forbidden = pairs.filter(([from, to]) => !MAY_IMPORT[from].includes(to));

  expect(refusedAmong(pairs.map(caseOf))).toEqual(forbidden.map(caseOf));
});

test('the exceptions go no further than they say', () => {
  const allowed = [
    ['domain', "import { z } from 'zod';"],
    ['workflows', "import type { Activities } from '../activities/send';"],
    ['activities', "import type { Answer } from '../domain/answer';"],
    ['api', "import { maskUrl } from '../outbound/receiver-url';"],
    ['api', "import { secretRefusal } from '../outbound/secrets';"],
    ['console/alerts', "import { useList } from '../api/use-list';"],
  ];
  const forbidden = [
    ['domain', "import { readFile } from 'node:fs/promises';"],
    ['domain', "import { readFile } from 'fs';"],
    ['domain', "import { request } from 'undici';"],
    ['domain', "export { thing } from '../store/thing';"],
    ['workflows', "import { connect } from 'node:net';"],
    ['workflows', "import type { Row } from '../store/thing';"],
    ['api', "import { createCaller } from '../outbound/caller';"],
    ...['domain', 'store', 'outbound', 'operations', 'api'].map((folder) => [
      folder,
      "import { Client } from '@temporalio/client';",
    ]),
  ];

  expect(refusedAmong([...allowed, ...forbidden])).toEqual(forbidden);
});
