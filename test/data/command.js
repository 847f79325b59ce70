const { execFile } = require('node:child_process');
const { PROGRAM } = require('../support/service');

/** Runs `hookline` with these settings alone, and gives its exit code, its output as bytes, and what it said. */
function hookline(args, env, { input, nodeArgs = [] } = {}) {
  return new Promise((resolve) => {
    const options = { env, encoding: 'buffer' };
    const child = execFile(process.execPath, [...nodeArgs, PROGRAM, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, said: stderr.toString() }),
    );
    child.stdin.on('error', () => {}).end(input);
  });
}

module.exports = { hookline };
