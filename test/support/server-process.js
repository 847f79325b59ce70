const { once } = require('node:events');
const { createInterface } = require('node:readline');
const { spawnTethered } = require('../../dist/runtime/embedded-temporal/tethered-process');

/**
 * A server program that cannot outlive this process. `start()` resolves when it prints `readyWords`. `freeze()` stops
 * it dead with its connections open, until `thaw()`. `crash()` kills it, frozen or not. Each acts on its whole process
 * group, so the program may be a script that starts the real server.
 */
function serverProcess({ program, args = [], readyWords, ...options }) {
  let running = null;
  const signal = (name) => running && process.kill(-running.pid, name);

  function start() {
    const server = spawnTethered(program, args, options);
    running = server;
    server.once('exit', () => (running = null));
    return new Promise((resolve, reject) => {
      let lastLines = [];
      for (const input of [server.stdout, server.stderr]) {
        createInterface({ input }).on('line', (line) => {
          lastLines = [...lastLines.slice(-29), line];
          if (line.includes(readyWords)) resolve();
        });
      }
      server.once('close', () => reject(new Error(`${program} did not start:\n${lastLines.join('\n')}`)));
    });
  }

  async function crash() {
    if (signal('SIGKILL')) await once(running, 'close');
  }

  return { start, crash, freeze: () => signal('SIGSTOP'), thaw: () => signal('SIGCONT') };
}

module.exports = { serverProcess };
