const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { freePort } = require('../support/free-port');
const { PROGRAM } = require('../support/service');
const { until } = require('../support/until');

const running = new Set();
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-cli-'));

afterAll(async () => {
  await Promise.all([...running].map((run) => run.kill('SIGKILL')));
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

/** An empty folder that is removed after the test file. */
const newFolder = () => fs.mkdtempSync(path.join(scratch, 'folder-'));

/** Starts a program with no environment but `env`. `ended` gives its exit code and all that it printed. */
function launch(program, args, { env, ...options } = {}) {
  const { PATH, HOME, TEMPORAL_CLI_PATH } = process.env;
  const child = spawn(program, args, { cwd: scratch, env: { PATH, HOME, TEMPORAL_CLI_PATH, ...env }, ...options });
  const run = { child, stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (run[name] += text));
  // A program that refuses its input may end before reading all of it.
  child.stdin.on('error', () => {});
  run.ended = once(child, 'close').then(([code]) => {
    running.delete(run);
    return { code, stdout: run.stdout, stderr: run.stderr };
  });
  run.kill = (signal) => {
    child.kill(signal);
    return run.ended;
  };
  /** Waits for a match in what it prints, and gives it. */
  run.printed = (pattern) =>
    until(() => {
      expect(run.stdout + run.stderr).toMatch(pattern);
      return (run.stdout + run.stderr).match(pattern);
    });
  running.add(run);
  return run;
}

const launchCli = (args, options) => launch(process.execPath, [PROGRAM, ...args], options);

/** Runs `hookline` to its end, with `input` as its standard input. */
function runCli(args, { input = '', ...options } = {}) {
  const run = launchCli(args, options);
  run.child.stdin.end(input);
  return run.ended;
}

/** Settings with ports and a folder that nothing else uses. */
async function ownSettings() {
  return {
    HOOKLINE_DATA_DIR: path.join(newFolder(), 'data'),
    HOOKLINE_PORT: await freePort(),
    HOOKLINE_TEMPORAL_PORT: await freePort(),
    HOOKLINE_TEMPORAL_UI_PORT: await freePort(),
  };
}

const jsonLines = (text) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

module.exports = { jsonLines, launch, launchCli, newFolder, ownSettings, runCli };
