// `npm run chaos`: seeded faults under load on both stores, checked against a ledger. docs/failures.md has the method.
const { randomInt } = require('node:crypto');
const { Command, InvalidArgumentError, Option } = require('commander');
const { findTemporal } = require('../../scripts/programs');
const { FAULTS } = require('./faults');
const { report } = require('./report');
const { runRounds } = require('./rounds');

const STORES = ['sqlite', 'postgres'];
/** A shared CI machine proves nothing about speed, so the short run only asks that healing ends. */
const SHORT = { deliveries: 2000, workflowDeliveries: 700, faults: 1, healWithin: Infinity };

function wholeNumber(text) {
  if (!/^\d[\d,_]*$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text.replaceAll(/[,_]/g, ''));
}

const program = new Command('npm run chaos --')
  .addOption(new Option('--short', 'one small round, without the long outages').implies(SHORT))
  .option('--seed <number>', 'fixes the load, and the order and timing of the faults', wholeNumber, randomInt(1e6))
  .option('--deliveries <count>', 'at least this many, over all stores', wholeNumber, 100_000)
  .option('--workflow-deliveries <count>', 'of these, with the first attempt in a workflow', wholeNumber, 10_000)
  .option('--faults <count>', 'at least this many, races aside, in whole rounds', wholeNumber, 200)
  .option('--heal-within <seconds>', 'fail if a round takes longer to heal', wholeNumber, 60)
  .addOption(new Option('--store <name>', 'only this store').choices(STORES))
  .option('--only <text>', 'only the faults whose name has this text', '');

/** Every store gets the same number of rounds, and every wave the same share of the deliveries. */
function plan(options) {
  const isWanted = ({ name, slow }) =>
    !(slow && options.short) && name.toLowerCase().includes(options.only.toLowerCase());
  const runs = (options.store ? [options.store] : STORES)
    .map((store) => ({ store, faults: FAULTS.filter((fault) => (fault.store ?? store) === store && isWanted(fault)) }))
    .filter(({ faults }) => faults.length > 0);
  if (runs.length === 0) program.error(`No fault has "${options.only}" in its name.`);

  const round = runs.flatMap(({ faults }) => faults);
  const rounds = Math.ceil(options.faults / (round.filter((fault) => !fault.isRace).length || round.length)) || 1;
  const perWave = (count) => Math.ceil(Math.max(0, count) / (rounds * round.length));
  const deliveriesPerWave = {
    direct: perWave(options.deliveries - options.workflowDeliveries),
    workflow: perWave(options.workflowDeliveries),
  };
  return runs.map((run) => ({ ...run, seed: options.seed, rounds, deliveriesPerWave }));
}

async function main() {
  const options = program.parse().opts();
  const runs = plan(options);
  process.env.TEMPORAL_CLI_PATH = await findTemporal();
  console.log(`Seed ${options.seed}`);
  const sayFor = (store) => (line) => console.log(`${new Date().toISOString()} ${store.padEnd(8)} ${line}`);
  const results = await Promise.all(runs.map((run) => runRounds({ ...run, say: sayFor(run.store) })));

  const { table, breaches } = report(results, { healWithinMs: options.healWithin * 1000 });
  const verdict = breaches.length > 0 ? `Failed, with --seed ${options.seed}.` : 'Every promise held.';
  console.log(['', ...table, '', ...breaches, verdict].join('\n'));
  process.exitCode = breaches.length > 0 ? 1 : 0;
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
