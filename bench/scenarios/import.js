const { execFile } = require('node:child_process');
const { promisify } = require('node:util');
const { PROGRAM } = require('../../test/support/service');
const { startReceiver } = require('../receiver');
const { startHookline } = require('../senders');
const { inParallel } = require('../timing');

/** `hookline import svix` from a second Hookline, which shares the machine. Filling that one is not timed. */
module.exports = async function* importing(sized) {
  const [source, target, receiver] = await Promise.all([startHookline(), startHookline(), startReceiver()]);
  const [tenants, endpoints] = [sized(2000), sized(5000)];
  await inParallel(tenants, 16, (n) => source.call('POST', '/api/v1/app', { name: `Customer ${n}`, uid: `c${n}` }));
  await inParallel(endpoints, 16, (n) =>
    source.call('POST', `/api/v1/app/c${n % tenants}/endpoint`, {
      url: `${receiver.url}/${n}`,
      headers: { 'X-N': `${n}` },
    }),
  );
  const env = { HOOKLINE_URL: target.url, HOOKLINE_API_KEY: target.adminKey, SVIX_AUTH_TOKEN: source.adminKey };
  for (const Import of ['The first', 'Again, with no change']) {
    const startedMs = performance.now();
    await promisify(execFile)(process.execPath, [PROGRAM, 'import', 'svix', '--from', source.url], { env });
    yield { Import, Tenants: tenants, Endpoints: endpoints, Seconds: (performance.now() - startedMs) / 1000 };
  }
};
