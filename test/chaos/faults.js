// Each fault breaks something and resolves once that is back. Hookline has to do the rest by itself.
const { setTimeout: sleep } = require('node:timers/promises');
const { until } = require('../support/until');
const { WAVE_MS } = require('./load');
const { cutNetwork, freezeWorker, stopNameServers, stopProxy, stopReceiver } = require('./outages');
const { races } = require('./races');

const outage = (random) => sleep(random.between(500, 3000));
/** Longer than a lease on a call, and than a sleeping delivery's grace. */
const LONG_OUTAGE_MS = 25_000;

function kill({ deployment, ledger }, service) {
  const sends = deployment.workers.includes(service);
  return ledger.during(sends ? ledger.kills : [], () => service.kill('SIGKILL'));
}

/** The second kill comes at some moment of the start. */
async function killTwice(run, service) {
  await kill(run, service);
  const starting = service.start().catch(() => 'It was killed before it was ready.');
  await sleep(run.random.between(50, 2000));
  await kill(run, service);
  await starting;
  await service.start();
}

async function killOnce(run, service) {
  await kill(run, service);
  await service.start();
}

async function stopGently({ ledger }, service) {
  const exitCode = await service.kill('SIGTERM');
  if (exitCode !== 0) ledger.complaints.push(`After SIGTERM the exit code was ${exitCode}.`);
  await service.start();
}

const anApi = (fault) => (run) => fault(run, run.random.pick(run.deployment.apis));
const aWorker = (fault) => (run) => fault(run, run.random.pick(run.deployment.workers));

async function killEverything(run) {
  const { apis, workers, postgres, temporalServer } = run.deployment;
  const services = [...apis, ...workers];
  await run.ledger.during(run.ledger.storeOutages, async () => {
    await Promise.all([...services.map((service) => kill(run, service)), postgres.crash(), temporalServer.kill()]);
    await Promise.all([postgres.restart(), temporalServer.start()]);
  });
  await Promise.all(services.map((service) => service.start()));
}

async function freezeTemporal({ deployment }, wait) {
  const { thaw } = await deployment.temporalServer.freeze();
  await wait();
  thaw();
}

async function stopTemporal({ deployment: { temporalServer }, random }) {
  await temporalServer.kill();
  await outage(random);
  await temporalServer.start();
}

/** Goes back to a copy that is seconds old, or to whichever was taken last. */
async function restoreTemporal({ deployment: { temporalServer }, random }) {
  if (random.below(2) === 0) await temporalServer.copy().then(() => outage(random));
  await temporalServer.restore();
}

/** Does to the running workflows of some deliveries what a button in Temporal's UI does. */
async function endWorkflows({ deployment, ledger, load }, end) {
  const inWorkflowOrEnded = (id) =>
    until(() =>
      deployment.api.get(`/v1/deliveries/${id}`).then((row) => (row.workflow_id || row.status !== 'pending') && row),
    );
  async function endSome() {
    const sleepers = await Promise.all((await load.publishSleepers()).map(inWorkflowOrEnded));
    const { data } = await deployment.api.get('/v1/deliveries?status=pending&limit=100');
    const victims = [...data.slice(-5), ...sleepers].filter((row) => row.workflow_id && ledger.deliveries.has(row.id));
    const ends = victims.map((row) => end(deployment.temporal().workflow.getHandle(row.workflow_id), row));
    return (await Promise.allSettled(ends)).some(({ status }) => status === 'fulfilled');
  }
  await until(endSome, { everyMs: 500, timeoutMs: 120_000 });
}

function cancelWorkflows(run) {
  return endWorkflows(run, (workflow, row) => {
    run.ledger.cancelled.add(row.id);
    return workflow.cancel();
  });
}

function fillStore({ deployment, ledger }, wait) {
  return ledger.during(ledger.storeOutages, async () => {
    const makeRoom = await deployment.fillStore();
    await wait();
    await makeRoom();
  });
}

function crashPostgres({ deployment: { postgres }, ledger }, wait) {
  return ledger.during(ledger.storeOutages, () => postgres.crash().then(wait).then(postgres.restart));
}

/** An endpoint is disabled while the mail server is down. The round has not healed until its mail has come. */
async function stopMailServer({ deployment: { api, mailServer }, receivers, random, awaited }) {
  const address = `contact-${awaited.length}@example.com`;
  await mailServer.stop();
  const tenant = await api.post('/v1/tenants', { contacts: { technical: [address] } });
  const { id } = await api.post('/v1/webhook-endpoints', { tenant_id: tenant.id, url: receivers.add().url });
  await api.post(`/v1/webhook-endpoints/${id}/disable`);
  await outage(random);
  await mailServer.start();
  awaited.push({ name: `the mail about ${id}`, hasCome: () => mailServer.mailsTo(address).length > 0 });
}

/** Kills each relay while the outbox has rows, if it has any within the wave. */
async function killRelays({ deployment: { relays } }) {
  for (let at = 0; at < relays.count; at++) {
    const giveUpAt = Date.now() + WAVE_MS / relays.count;
    while (Date.now() < giveUpAt && (await relays.outbox.isDrained()));
    await relays.killAndRestart(at);
  }
}

const briefly = (fault) => (run) => fault(run, () => outage(run.random));
const atLength = (fault) => (run) => fault(run, () => sleep(LONG_OUTAGE_MS));
const cuttingCalls = (fault) => (run, wait) => run.ledger.during(run.ledger.cuts, () => fault(run, wait));
const racing =
  (race) =>
  ({ deployment, receivers, ledger }) =>
    race({ apis: deployment.apis.map(({ api }) => api), receivers, firstAttempt: 'direct' }).catch((error) =>
      ledger.complaints.push(`${race.name}: ${error.message}`),
    );

/** A fault with a `store` is for that one alone. A short run leaves out the `slow`. */
const FAULTS = [
  { name: 'SIGKILL of the service', store: 'sqlite', strike: aWorker(killOnce) },
  { name: 'SIGKILL of the service, again as it starts', store: 'sqlite', strike: aWorker(killTwice) },
  { name: 'SIGTERM of the service', store: 'sqlite', strike: aWorker(stopGently) },
  { name: 'SIGKILL of an API', store: 'postgres', strike: anApi(killOnce) },
  { name: 'SIGTERM of an API', store: 'postgres', strike: anApi(stopGently) },
  { name: 'SIGKILL of a worker', store: 'postgres', strike: aWorker(killOnce) },
  { name: 'SIGKILL of a worker, again as it starts', store: 'postgres', strike: aWorker(killTwice) },
  { name: 'SIGTERM of a worker', store: 'postgres', strike: aWorker(stopGently) },
  { name: 'SIGKILL of everything', store: 'postgres', strike: killEverything },

  { name: 'Temporal killed', store: 'sqlite', strike: (run) => run.deployment.temporalServer.crash() },
  { name: 'Temporal down', store: 'postgres', strike: stopTemporal },
  { name: 'Temporal frozen', strike: briefly(freezeTemporal) },
  { name: 'Temporal frozen for long', store: 'sqlite', slow: true, strike: atLength(freezeTemporal) },
  { name: 'Temporal wiped', strike: (run) => run.deployment.temporalServer.wipe() },
  { name: 'Temporal restored from an older copy', strike: restoreTemporal },
  { name: 'workflows terminated', strike: (run) => endWorkflows(run, (workflow) => workflow.terminate()) },
  { name: 'workflows cancelled', strike: cancelWorkflows },

  { name: 'store full', strike: briefly(fillStore) },
  { name: 'store full for long', store: 'sqlite', slow: true, strike: atLength(fillStore) },
  { name: 'PostgreSQL crashed and restarted', store: 'postgres', strike: (run) => crashPostgres(run, () => {}) },
  { name: 'PostgreSQL down', store: 'postgres', strike: briefly(crashPostgres) },
  { name: 'PostgreSQL down for long', store: 'postgres', slow: true, strike: atLength(crashPostgres) },

  { name: 'worker frozen', strike: briefly(freezeWorker) },
  { name: 'worker frozen for long', slow: true, strike: atLength(cuttingCalls(freezeWorker)) },
  { name: 'our network down', strike: briefly(cutNetwork) },
  { name: 'our DNS down', strike: briefly(stopNameServers) },
  { name: 'our proxy down', store: 'postgres', strike: briefly(stopProxy) },
  { name: 'a receiver down, with an open circuit', strike: stopReceiver },

  { name: 'relays killed', strike: killRelays },
  { name: 'mail server down', strike: stopMailServer },

  ...races.map((race) => ({ name: `race: ${race.name}`, isRace: true, strike: racing(race) })),
];

module.exports = { FAULTS };
