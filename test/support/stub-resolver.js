// A test loads this file for `createStubResolver`. The service loads it by `--require`, and then looks names up in a
// folder that the test writes: a file for each name.
const { Resolver } = require('node:dns/promises');
const fs = require('node:fs');
const { isIP } = require('node:net');
const os = require('node:os');
const path = require('node:path');

const isLoopback = (address) => address === '::1' || (isIP(address) === 4 && address.startsWith('127.'));

/**
 * Give `nodeArgs` and `env` to `startService`. A name then has the addresses last `set` for it, and with none it does
 * not exist; no name server is ever asked. Only loopback addresses are taken, so that not even a broken address guard
 * could lead a test off this machine. `::1` serves as a forbidden one, since test services allow only 127.0.0.0/8.
 */
function createStubResolver() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-names-'));
  return {
    nodeArgs: ['--require', __filename],
    env: { STUB_RESOLVER_FOLDER: folder },
    set(name, ...addresses) {
      if (!addresses.every(isLoopback)) throw new Error(`A stubbed name must stay on loopback, not ${addresses}.`);
      const file = path.join(folder, name);
      fs.writeFileSync(`${file}~`, JSON.stringify(addresses));
      fs.renameSync(`${file}~`, file);
    },
    /** No name resolves, until `resume()`. */
    suspend: () => fs.renameSync(folder, `${folder}~`),
    resume: () => fs.renameSync(`${folder}~`, folder),
    close: () => fs.rmSync(folder, { recursive: true, force: true }),
  };
}

function stubLookups(folder) {
  for (const family of [4, 6]) {
    Resolver.prototype[`resolve${family}`] = async (name) => {
      const addresses = JSON.parse(await fs.promises.readFile(path.join(folder, name), 'utf8').catch(() => '[]'));
      if (addresses.length === 0) throw Object.assign(new Error(`${name} does not exist`), { code: 'ENOTFOUND' });
      return addresses.filter((address) => isIP(address) === family);
    };
  }
}

if (process.env.STUB_RESOLVER_FOLDER) stubLookups(process.env.STUB_RESOLVER_FOLDER);

module.exports = { createStubResolver };
