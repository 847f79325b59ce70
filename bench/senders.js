const { once } = require('node:events');
const path = require('node:path');
const { Pool } = require('undici');
const { spawnTethered } = require('../dist/runtime/embedded-temporal/tethered-process');
const { freePort } = require('../test/support/free-port');
const { startPostgres } = require('../test/support/postgres');
const { startService } = require('../test/support/service');
const { until } = require('../test/support/until');

/** The two values of `first_attempt`. `startHookline` stores a policy of each name. */
const MODES = ['direct', 'workflow'];
const LONGEST_CALL_MS = 60_000;

/**
 * Gives `call(method, path, body, headers)`, which resolves with the text of a 2xx and rejects on any other answer. It costs a
 * fraction of what `fetch` does, which matters because the driver shares the cores.
 */
function lightCaller(name, url, key) {
  const pool = new Pool(url, { headersTimeout: LONGEST_CALL_MS });
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  return (method, path, body, more) =>
    new Promise((resolve, reject) => {
      const chunks = [];
      let status;
      pool.dispatch(
        {
          method,
          path,
          headers: more ? { ...headers, ...more } : headers,
          body: body?.constructor === Object ? JSON.stringify(body) : body,
        },
        {
          onRequestStart() {},
          onResponseStart: (_controller, statusCode) => (status = statusCode),
          onResponseData: (_controller, chunk) => chunks.push(chunk),
          onResponseError: (_controller, error) => reject(new Error(`${name}: ${method} ${path}: ${error.message}`)),
          onResponseEnd() {
            const text = Buffer.concat(chunks).toString();
            if (status < 300) resolve(text);
            else reject(Object.assign(new Error(`${method} ${path} answered ${status}: ${text}`), { status }));
          },
        },
      );
    });
}

/** Runs `hookline start` with its default settings, but for loopback being allowed and any `env`. */
async function startHookline({ store = 'sqlite', env } = {}) {
  const postgres = store === 'postgres' ? await startPostgres({ durable: true }) : null;
  const service = await startService({ env: { DATABASE_URL: await postgres?.createDatabase(), ...env } });
  process.once('exit', (code) => {
    const remarks = service.output.filter((line) => !line.includes('"msg":"attempt"'));
    if (code !== 0) console.error(`Hookline's last lines:\n${remarks.slice(-10).join('\n')}`);
  });
  return { ...(await asHookline(service, `Hookline on ${store}`)), stop: () => service.stop().then(postgres?.stop) };
}

/** Stores a policy for each mode on a running service or cluster, and adds a light `call` to it. */
async function asHookline(service, name = 'Hookline') {
  for (const mode of MODES) await service.api.put(`/v1/policies/${mode}`, { extends: 'standard', first_attempt: mode });
  return { ...service, call: lightCaller(name, service.url, service.adminKey) };
}

/** Stores a policy with this exact schedule, which opens no circuit and disables no endpoint, and gives its name. */
async function storeRetryingPolicy({ api }, mode, retry) {
  const name = `retrying-${mode}`;
  await api.put(`/v1/policies/${name}`, {
    extends: mode,
    retry: { jitter: 0, ...retry },
    disable: null,
    circuit_breaker: null,
  });
  return name;
}

function untilNonePending({ api }) {
  const isDone = async () => (await api.get('/v1/deliveries?status=pending&limit=1')).data.length === 0;
  return until(isDone, { timeoutMs: Infinity, everyMs: 250 });
}

/** Hookline starts the workflows of new endpoints in the background, at a steady pace. */
async function countEndpointWorkflows(hookline) {
  return (await hookline.temporal().workflow.count('WorkflowType = "endpoint"')).count;
}

/** Runs one of the baselines in bare/: `direct`, or `workflow`, which needs TEMPORAL_ADDRESS in `env`. */
async function startBare(shape, env) {
  const port = await freePort();
  const child = spawnTethered(process.execPath, [path.join(__dirname, 'bare/main.js'), shape, port], {
    env: { ...process.env, ...env },
  });
  const closed = once(child, 'close');
  const errors = [];
  child.stderr.on('data', (chunk) => errors.push(chunk));
  const isReady = await Promise.race([once(child.stdout, 'data').then(() => true), closed.then(() => false)]);
  if (!isReady) throw new Error(`The bare ${shape} sender did not start:\n${errors.join('')}`);
  return {
    call: lightCaller(`Bare ${shape}`, `http://127.0.0.1:${port}`, 'none'),
    stop: () => (child.kill('SIGKILL'), closed),
  };
}

module.exports = {
  asHookline,
  countEndpointWorkflows,
  MODES,
  startBare,
  startHookline,
  storeRetryingPolicy,
  untilNonePending,
};
