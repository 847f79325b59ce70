// Faults between Hookline and its receivers. `wait` resolves when the fault should end.
const { until } = require('../support/until');
const { MODES } = require('./load');

const HEALTHY_HOSTS = 6;
const EVENTS_IN_AN_OUTAGE = 12;
const BREAKER = { after: 3, min_wait: '200ms', max_wait: '1s' };

async function freezeWorker({ deployment, random }, wait) {
  const pid = random.pick(deployment.workers).pid();
  process.kill(pid, 'SIGSTOP');
  await wait().finally(() => process.kill(pid, 'SIGCONT'));
}

/** Hookline knows the trouble for its own by the receivers that it has delivered to, so there must be some. */
const someHaveArrived = ({ deployment: { api } }) =>
  until(async () => {
    const { data } = await api.get('/v1/deliveries?status=delivered&limit=250');
    return new Set(data.map(({ endpoint_id }) => endpoint_id)).size >= HEALTHY_HOSTS;
  });

async function cutAndReopen({ ledger }, server, wait) {
  await ledger.during(ledger.cuts, server.close);
  await wait();
  await server.reopen();
}

/** All receivers share one server, so without it no host can be reached. */
async function cutNetwork(run, wait) {
  await (run.hasDelivered ??= someHaveArrived(run));
  await cutAndReopen(run, run.receivers, wait);
}

async function stopNameServers(run, wait) {
  await (run.hasDelivered ??= someHaveArrived(run));
  run.deployment.names.suspend();
  await wait().finally(run.deployment.names.resume);
}

const stopProxy = (run, wait) => cutAndReopen(run, run.deployment.proxy, wait);

/**
 * The receiver returns a few seconds after its circuit has opened, and so during later faults. Its retries are due in
 * an hour, so the round heals only if a probe closes the circuit and they are brought forward.
 */
async function stopReceiverIn(mode, { deployment: { api }, receivers, ledger, awaited }, downForMs) {
  const { id: tenant_id } = await api.post('/v1/tenants', {});
  await api.put(`/v1/policies/${tenant_id}`, {
    first_attempt: mode,
    retry: { delays: ['1h'] },
    circuit_breaker: BREAKER,
  });
  const arrived = new Set();
  let backAt = Infinity;
  const { url } = receivers.add(({ headers }) =>
    Date.now() < backAt ? 502 : arrived.add(headers['webhook-id']) && 204,
  );
  const { id } = await api.post('/v1/webhook-endpoints', { tenant_id, url, policy: tenant_id });
  const events = Array.from({ length: EVENTS_IN_AN_OUTAGE }, () => ({ tenant_id, type: 'outage', data: {} }));
  await api.post('/v1/events/batch', { events });

  const deliveries = async () => (await api.get(`/v1/deliveries?endpoint_id=${id}`)).data;
  await until(async () => (await deliveries()).every(({ waiting_for }) => waiting_for === 'circuit'), { everyMs: 200 });
  backAt = Date.now() + downForMs;

  async function hasCaughtUp() {
    const rows = await deliveries();
    if (rows.some(({ status }) => status === 'pending')) return false;
    const { circuit } = await api.get(`/v1/webhook-endpoints/${id}`);
    const isRight = (row) => row.status === 'delivered' && row.attempt_count <= 2 && arrived.has(row.event_id);
    const complaint = `After its outage ${id} has an open circuit, or a delivery that is lost or has used too many attempts.`;
    const isWrong = circuit.state !== 'closed' || !rows.every(isRight);
    if (isWrong && !ledger.complaints.includes(complaint)) ledger.complaints.push(complaint);
    return true;
  }
  awaited.push({ name: `the catch-up of ${id}`, hasCome: hasCaughtUp });
}

const stopReceiver = (run) =>
  Promise.all(MODES.map((mode) => stopReceiverIn(mode, run, run.random.between(500, 5000))));

module.exports = { cutNetwork, freezeWorker, stopNameServers, stopProxy, stopReceiver };
