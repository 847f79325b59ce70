const { execFile } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { promisify } = require('node:util');

const ROOT = path.join(__dirname, '../..');
const run = promisify(execFile);

/** Builds the service of an earlier commit, without its console, against the packages that are installed now. */
async function buildRelease(commit) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-release-'));
  const archive = path.join(folder, 'source.tar');
  await run('git', ['archive', '--output', archive, commit], { cwd: ROOT }).catch((cause) => {
    throw new Error(`This test needs commit ${commit}: run \`git fetch --unshallow\`.`, { cause });
  });
  await run('tar', ['-xf', archive], { cwd: folder });
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'));
  await run(process.execPath, ['scripts/build.js', 'server', 'workflows'], { cwd: folder });
  return { program: path.join(folder, 'dist/cli/main.js'), remove: () => fs.rmSync(folder, { recursive: true }) };
}

module.exports = { buildRelease };
