const { setTimeout: sleep } = require('node:timers/promises');
const { freePort } = require('../support/free-port');
const { startReceivers } = require('../support/receiver');
const { audit } = require('./audit');
const { deploy } = require('./deployment');
const { createLedger } = require('./ledger');
const { createLoad, MODES, WAVE_MS } = require('./load');
const { seededRandom } = require('./random');

const STUCK_AFTER_MS = 180_000;
const LAST_LINES = 20;
const FIRST_FINDINGS = 5;

async function listAll(api, path) {
  const rows = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await api.get(`${path}&limit=250${cursor && `&cursor=${encodeURIComponent(cursor)}`}`);
    rows.push(...page.data);
    cursor = page.next_cursor;
  }
  return rows;
}

async function readLog(api) {
  const ofBothModes = async (path) =>
    (await Promise.all(MODES.map((mode) => listAll(api, `${path}?tenant_id=${mode}`)))).flat();
  return { deliveries: await ofBothModes('/v1/deliveries'), endpoints: await ofBothModes('/v1/webhook-endpoints') };
}

/** What must be true after every round, each as `{ name, hasCome }`. A fault may add more. */
function signsOfHealth({ api, temporal }, ledger) {
  const workflows = [...ledger.endpoints.keys()].map((id) => ({
    name: `a running workflow for ${id}`,
    hasCome: async () => (await temporal().workflow.getHandle(`endpoint-${id}`).describe()).status.name === 'RUNNING',
  }));
  const nonePending = async () => (await api.get('/v1/deliveries?status=pending&limit=1')).data.length === 0;
  return [{ name: 'the end of every delivery', hasCome: nonePending }, ...workflows];
}

/** Breaks nothing and restarts nothing, so that no later fault can shake loose what is stuck. Gives what never came. */
async function awaitHealing(awaited) {
  const giveUpAt = Date.now() + STUCK_AFTER_MS;
  const missing = [];
  for (const { name, hasCome } of awaited) {
    const isThere = () => Promise.resolve(hasCome()).catch(() => false);
    while (!(await isThere()) && Date.now() < giveUpAt) await sleep(250);
    if (!(await isThere())) missing.push(`Still waiting for ${name}`);
  }
  return missing;
}

/** Each fault strikes during a wave of its own, and the first kill during a wide batch. Gives the last repair's time. */
async function strikeWithEach(faults, run, { deliveriesPerWave, say }) {
  const { load, random } = run;
  const firstKill = faults.find(({ name }) => name.startsWith('SIGKILL'));
  let repairedAt = Date.now();
  for (const fault of faults) {
    const delayMs = random.between(WAVE_MS / 5, WAVE_MS);
    const wideBatch = fault === firstKill && sleep(delayMs - random.between(20, 250)).then(load.publishWideBatch);
    const strike = sleep(delayMs).then(async () => {
      say(fault.name);
      await fault.strike(run);
      if (!fault.isRace) repairedAt = Date.now();
    });
    await Promise.all([load.wave(deliveriesPerWave), wideBatch, strike]);
  }
  return repairedAt;
}

function sayLastWords({ apis, workers }, say) {
  for (const { url, output } of new Set([...apis, ...workers])) {
    const lines = output.filter((line) => !line.includes('"msg":"attempt"')).slice(-LAST_LINES);
    say([`the log of ${url} ends:`, ...lines].join('\n'));
  }
}

/**
 * Runs one store through rounds. In a round each of `faults` strikes once, in a seeded order, at a seeded moment of a
 * wave of publishing; then the time to heal is taken, from the last repair. A round that leaves anything stuck is the last.
 */
async function runRounds({ store, seed, faults, rounds, deliveriesPerWave, say }) {
  const [random, loadRandom] = ['faults', 'load'].map((use) => seededRandom(`${seed} ${store} ${use}`));
  const ledger = createLedger();
  const receivers = await startReceivers({ port: await freePort() });
  const deployment = await deploy(store);
  try {
    const load = await createLoad({ deployment, receivers, ledger, random: loadRandom });
    const awaited = signsOfHealth(deployment, ledger);
    await deployment.temporalServer.copy();
    const run = { deployment, receivers, ledger, load, random, awaited };
    const healingMs = [];
    let findings;
    while (healingMs.length < rounds && !findings?.stuck.length) {
      const repairedAt = await strikeWithEach(random.shuffle(faults), run, { deliveriesPerWave, say });
      const missing = await awaitHealing(awaited);
      healingMs.push(Date.now() - repairedAt);
      if (missing.length > 0) sayLastWords(deployment, say);
      findings = audit(ledger, await readLog(deployment.api));
      findings.stuck.unshift(...missing);
      const soFar = Object.entries(findings).map(([kind, all]) => `${all.length} ${kind}`);
      for (const kind of ['lost', 'stuck', 'needlessDuplicates', 'wronglyCharged'])
        findings[kind].slice(0, FIRST_FINDINGS).forEach((it) => say(it));
      say(`round ${healingMs.length} of ${rounds} waited ${healingMs.at(-1)} ms to heal; so far ${soFar.join(', ')}`);
    }
    const struck = healingMs.flatMap(() => faults);
    return { store, ledger, struck, healingMs, findings };
  } catch (error) {
    sayLastWords(deployment, say);
    throw error;
  } finally {
    await deployment.stop();
    receivers.close();
  }
}

module.exports = { runRounds };
