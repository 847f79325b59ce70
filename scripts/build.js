// Builds dist/. usage: node scripts/build.js [step ...]
// A step is skipped when its inputs hold the same bytes as at its last run and its output is still there.
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { filesUnder } = require('./build/files-under');
const steps = require('./build/steps');

/** How a step builds is an input too. */
const TOOL_INPUTS = ['package-lock.json', 'scripts/build'];
const STAMPS = 'dist/.stamps';

function fingerprint(files) {
  const hash = createHash('sha1');
  for (const file of files) hash.update(`\0${file}\0`).update(fs.readFileSync(file));
  return hash.digest('hex');
}

async function runIfStale(name, { inputs, output, run }) {
  const stamp = path.join(STAMPS, name);
  const wanted = fingerprint([...filesUnder(...TOOL_INPUTS), ...inputs()]);
  if (fs.existsSync(output) && fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === wanted) return;

  const startedMs = performance.now();
  fs.rmSync(stamp, { force: true });
  await run();
  fs.mkdirSync(STAMPS, { recursive: true });
  fs.writeFileSync(stamp, wanted);
  // Standard output belongs to the command that asked for the build, such as `npm pack --json`.
  console.error(`Built ${name} in ${((performance.now() - startedMs) / 1000).toFixed(1)} s`);
}

/** Runs the named steps, or all of them, in the order that they depend on each other. */
async function build(names = []) {
  const unknown = names.find((name) => !Object.hasOwn(steps, name));
  if (unknown) throw new Error(`There is no build step "${unknown}". The steps are ${Object.keys(steps).join(', ')}.`);
  process.chdir(path.join(__dirname, '..'));
  for (const [name, step] of Object.entries(steps)) {
    if (names.length === 0 || names.includes(name)) await runIfStale(name, step);
  }
}

module.exports = { build };

if (require.main === module) {
  build(process.argv.slice(2)).catch((error) => {
    console.error(error.message ?? error);
    process.exitCode = 1;
  });
}
