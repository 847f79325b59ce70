// Runs the README's blocks that follow <!-- quick-start -->, as written but for their ports.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { spawnTethered } = require('../../dist/runtime/embedded-temporal/tethered-process');
const { freePort } = require('../../test/support/free-port');
const { until } = require('../../test/support/until');

const MARK = '<!-- quick-start -->';
const DONE = 'The quick start has been followed';

/** The commands that keep a terminal to themselves, and the README's port for each. */
const SERVERS = { start: 8070, listen: 9000 };

function readBlocks() {
  const readme = fs.readFileSync(path.join(__dirname, '../../README.md'), 'utf8');
  const blocks = readme
    .split(MARK)
    .slice(1)
    .map((text) => /^\s*```sh\n([^]*?)```/.exec(text)?.[1]);
  assert(blocks.length > 0 && blocks.every(Boolean), `README.md needs an sh block after each ${MARK}`);
  return blocks;
}

/** A server runs in the background, and the next block waits for it as a reader would. */
function asStep(block) {
  const command = Object.keys(SERVERS).find((name) => block.includes(`hookline ${name}`));
  if (!command) return block;
  const probe =
    command === 'start' ? 'curl -fso /dev/null http://127.0.0.1:8070/readyz' : '(: </dev/tcp/127.0.0.1/9000)';
  return `{\n${block}} &\nuntil ${probe} 2>/dev/null; do kill -0 $!; sleep 0.2; done\n`;
}

/** Calls `check` with the service's URL once the last block has run, and then stops all that the blocks started. */
async function followQuickStart({ folder, env }, check) {
  const ports = { [SERVERS.start]: await freePort(), [SERVERS.listen]: await freePort() };
  const steps = readBlocks()
    .map(asStep)
    .join('')
    .replaceAll(/\b(8070|9000)\b/g, (port) => ports[port]);
  const shell = spawnTethered('bash', ['-e', '-o', 'pipefail', '-c', `${steps}echo '${DONE}'; wait`], {
    cwd: folder,
    env: {
      ...env,
      HOOKLINE_PORT: ports[SERVERS.start],
      HOOKLINE_TEMPORAL_PORT: await freePort(),
      HOOKLINE_TEMPORAL_UI_PORT: await freePort(),
    },
  });
  // Every process of the quick start holds the shell's output open, so it closes when the last has ended.
  const closed = once(shell, 'close');
  let output = '';
  for (const stream of [shell.stdout, shell.stderr]) stream.on('data', (text) => (output += text));
  try {
    await until(() => output.includes(DONE) || shell.exitCode !== null, { timeoutMs: 300_000 });
    assert(output.includes(DONE), 'A command of the quick start failed.');
    await check(`http://127.0.0.1:${ports[SERVERS.start]}`);
  } catch (error) {
    throw new Error(`${error.message}\n\nThe quick start printed:\n${output}`, { cause: error });
  } finally {
    // The tether ends the rest once the shell has gone.
    shell.kill();
    await closed;
  }
}

module.exports = { followQuickStart };
