const { execFile } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { promisify } = require('node:util');
const { stringify } = require('yaml');
const { PROGRAM } = require('../../test/support/service');
const { startHookline } = require('../senders');
const { elapsedMs } = require('../timing');

/** `hookline apply` and `hookline export`. No event is published, so the endpoints' URLs are never called. */
module.exports = async function* configuration(sized) {
  const { url, adminKey } = await startHookline();
  const tenants = Array.from({ length: sized(2000) }, (_, at) => ({ id: `customer-${at}`, name: `Customer ${at}` }));
  const endpoints = Array.from({ length: sized(5000) }, (_, at) => ({
    tenant_id: tenants[at % tenants.length].id,
    url: `http://127.0.0.1:9/hooks/${at}`,
    event_types: ['invoice.*'],
    headers: { 'X-Token': `token-${at}` },
  }));
  const [written, exported] = ['written.yaml', 'exported.yaml'].map((name) => path.join(os.tmpdir(), name));
  fs.writeFileSync(written, stringify({ tenants, endpoints }));

  const options = { env: { HOOKLINE_URL: url, HOOKLINE_API_KEY: adminKey }, maxBuffer: Infinity };
  for (const [task, ...args] of [
    ['`apply --dry-run`, to an empty Hookline', 'apply', '-f', written, '--dry-run'],
    ['`apply`, creating all', 'apply', '-f', written],
    ['`export`', 'export'],
    ['`export --secrets`', 'export', '--secrets', '-o', exported],
    ['`apply` of that export, changing nothing', 'apply', '-f', exported],
  ]) {
    const ms = await elapsedMs(() => promisify(execFile)(process.execPath, [PROGRAM, ...args], options));
    yield { Task: task, Tenants: tenants.length, Endpoints: endpoints.length, Seconds: ms / 1000 };
  }
};
