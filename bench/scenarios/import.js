const { execFile } = require('node:child_process');
const { createHash } = require('node:crypto');
const { once } = require('node:events');
const http = require('node:http');
const { promisify } = require('node:util');
const { PROGRAM } = require('../../test/support/service');
const { startHookline } = require('../senders');

/** Stands in for a Svix server, and costs the machine little. Endpoint n belongs to application n modulo `apps`. */
async function startSource(apps, endpoints) {
  const numbers = (count) => Array.from({ length: count }, (_, n) => n);
  function bodyFor({ pathname, searchParams }) {
    const [kind, app, , endpoint, part] = pathname.split('/').slice(3);
    if (kind === 'event-type') return { data: [], done: true };
    if (!app) {
      const from = Number(searchParams.get('iterator'));
      const data = numbers(Math.min(250, apps - from)).map((n) => ({ id: `app_${from + n}`, name: 'A customer' }));
      return { data, iterator: String(from + 250), done: from + 250 >= apps };
    }
    if (part === 'secret') return { key: `whsec_${createHash('sha256').update(endpoint).digest('base64')}` };
    if (part === 'headers') return { headers: { 'X-Endpoint': endpoint }, sensitive: [] };
    if (part === 'transformation') return { enabled: false };
    const first = Number(app.slice('app_'.length));
    const ids = numbers(Math.ceil((endpoints - first) / apps)).map((n) => `ep_${first + n * apps}`);
    return { data: ids.map((id) => ({ id, url: `http://127.0.0.1:9/${id}` })), done: true };
  }
  const server = http.createServer((request, response) =>
    response.end(JSON.stringify(bodyFor(new URL(request.url, 'http://127.0.0.1')))),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** `hookline import svix` into an empty Hookline, and again at once, while the endpoints' workflows are still starting. */
module.exports = async function* importing(sized) {
  const [Tenants, Endpoints] = [sized(2000), sized(5000)];
  const [source, hookline] = await Promise.all([startSource(Tenants, Endpoints), startHookline()]);
  const env = { HOOKLINE_URL: hookline.url, HOOKLINE_API_KEY: hookline.adminKey, SVIX_AUTH_TOKEN: 'any' };
  for (const Import of ['The first', 'Again, with no change']) {
    const startedMs = performance.now();
    await promisify(execFile)(process.execPath, [PROGRAM, 'import', 'svix', '--from', source], { env });
    yield { Import, Tenants, Endpoints, Seconds: (performance.now() - startedMs) / 1000 };
  }
};
