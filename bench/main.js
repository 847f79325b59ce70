// Runs scenarios, each in a process of its own, and reports their tables. docs/performance.md gives the method.
const { fork } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Argument, InvalidArgumentError, program } = require('commander');
const { findTemporal } = require('../scripts/programs');
const { describeMachine, markdownOf, writeSection } = require('./report');

const HEADLINE = ['throughput', 'isolation'];
const SCENARIOS = fs.readdirSync(path.join(__dirname, 'scenarios')).map((file) => path.basename(file, '.js'));
const ALL = [...new Set([...HEADLINE, ...SCENARIOS])];

function positiveNumber(text) {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number above 0.');
}

/** Never rejects: a scenario that fails gives the rows that it had, and its error. */
async function runScenario(name, { scale, timeout }) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-bench-'));
  // PostgreSQL may run as another user, and keeps its data in here.
  fs.chmodSync(folder, 0o711);
  const removeFolder = () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  process.once('exit', removeFolder);

  const startedMs = performance.now();
  const child = fork(path.join(__dirname, 'scenario-process.js'), [name, scale], {
    env: { ...process.env, TMPDIR: folder },
    stdio: ['ignore', process.stderr, process.stderr, 'ipc'],
    timeout: timeout * 1000,
  });
  const result = { rows: [], error: null };
  child.on('message', ({ row, error }) => (row ? result.rows.push(row) : (result.error = error)));
  const [code, signal] = await once(child, 'close');
  if (code !== 0) result.error ??= child.killed ? `It took over ${timeout} s.` : `It ended with ${signal ?? code}.`;

  process.off('exit', removeFolder);
  removeFolder();
  return { ...result, seconds: Math.round((performance.now() - startedMs) / 1000) };
}

async function main(named, options) {
  const names = named.includes('all') ? ALL : named.length > 0 ? named : HEADLINE;
  process.env.TEMPORAL_CLI_PATH = await findTemporal();
  const run = { date: new Date().toISOString().slice(0, 10), machine: describeMachine(), scale: options.scale };
  const results = {};

  for (const name of names) {
    console.error(`Running ${name}`);
    const result = (results[name] = await runScenario(name, options));
    const markdown = await markdownOf(name, result, run);
    if (!options.json) console.log(`\n## ${name} (${result.seconds} s)\n\n${markdown}`);
    if (options.write && result.rows.length > 0) writeSection(name, markdown);
    if (result.error) console.error(`${name} failed: ${result.error}`);
  }

  if (options.json) console.log(JSON.stringify({ ...run, scenarios: results }, null, 2));
  const failed = names.filter((name) => results[name].error);
  if (failed.length > 0) console.error(`Failed: ${failed.join(', ')}`);
  process.exitCode = failed.length > 0 ? 1 : 0;
}

process.on('SIGINT', () => process.exit(130));
program
  .name('npm run bench --')
  .addArgument(new Argument('[scenario...]', `${HEADLINE.join(' and ')} unless named`).choices(['all', ...ALL]))
  .option('--scale <factor>', 'multiply every size, as by 0.05 for a quick try', positiveNumber, 1)
  .option('--timeout <seconds>', 'give up on a scenario after this long', positiveNumber, 3600)
  .option('--json', 'print the figures as JSON')
  .option('--write', 'replace the tables of docs/performance.md as their scenarios end')
  .action(main)
  .parseAsync()
  .catch((error) => program.error(error.message));
