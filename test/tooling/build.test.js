const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const root = path.join(__dirname, '../..');
let project;

const inProject = (file) => path.join(project, file);
const node = (...args) => spawnSync(process.execPath, args, { cwd: project, encoding: 'utf8' });
const build = (...steps) => node('scripts/build.js', ...steps);

function write(file, text) {
  fs.mkdirSync(path.dirname(inProject(file)), { recursive: true });
  fs.writeFileSync(inProject(file), text);
}

beforeEach(() => {
  project = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-build-'));
  fs.cpSync(path.join(root, 'scripts'), inProject('scripts'), { recursive: true });
  fs.symlinkSync(path.join(root, 'node_modules'), inProject('node_modules'));
  write('cli/main.ts', "void import('./word.js').then(({ word }) => console.log(word));");
  write('cli/word.ts', "export const word: string = 'first';");
});

afterEach(() => fs.rmSync(project, { recursive: true }));

test('a step runs again only when an input has other bytes', () => {
  expect(build('server').stderr).toMatch('Built server');
  write('cli/word.ts', fs.readFileSync(inProject('cli/word.ts')));
  expect(build('server').stderr).toBe('');

  write('cli/word.ts', "export const word = 'second';");
  build('server');
  expect(node('dist/cli/main.js').stdout).toBe('second\n');
});

test("a deleted source's output goes with it", () => {
  build('server');
  fs.rmSync(inProject('cli/word.ts'));
  build('server');

  expect(fs.readdirSync(inProject('dist/cli'))).toEqual(['main.js', 'main.js.map']);
});

test('a step that failed is not taken for done', () => {
  write('cli/word.ts', 'export const = ;');

  expect([build('server').status, build('server').status]).toEqual([1, 1]);
});

test('an unknown step is refused by name', () => {
  expect(build('sever')).toMatchObject({ status: 1, stderr: expect.stringContaining('no build step "sever"') });
});

test('the workflow bundle and its source map name no path of the machine that built them', () => {
  const bundle = fs.readFileSync(path.join(root, 'dist/workflow-bundle.js'), 'utf8');
  const [code, map] = bundle.split(/^\/\/# sourceMappingURL=data:.*base64,/m);
  const { sources } = JSON.parse(Buffer.from(map, 'base64'));

  expect(code.includes(`${root}/dist`)).toBe(false);
  expect(sources.filter((source) => path.isAbsolute(source) || source.includes(`${root}/`))).toEqual([]);
});
