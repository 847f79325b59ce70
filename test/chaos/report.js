const MOST_SHOWN = 10;

/** Any finding under one of these fails the run. */
const BREACHES = {
  lost: 'Lost',
  stuck: 'Stuck',
  needlessDuplicates: 'Duplicated, with nothing to explain it',
  wronglyCharged: 'Attempts wrongly charged',
  limitBreaches: 'Limit breaches',
  wrongAnswers: 'Wrong answers and exit codes',
};

const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
const largest = (numbers) => numbers.reduce((most, number) => Math.max(most, number), 0);

function figuresOf({ store, ledger, struck, healingMs, findings }) {
  const deliveries = [...ledger.deliveries.values()];
  const races = struck.filter((fault) => fault.isRace).length;
  return {
    '': store,
    Deliveries: deliveries.length,
    'Of these, first attempt in a workflow': deliveries.filter(
      ({ endpoint_id }) => ledger.endpoints.get(endpoint_id).mode === 'workflow',
    ).length,
    'Calls that receivers saw': ledger.calls.length,
    Faults: struck.length - races,
    Races: races,
    'Kills of a sender': ledger.kills.length,
    'Cuts and long freezes': ledger.cuts.length,
    'Duplicated, in flight at one of those': findings.explainedDuplicates.length,
    ...Object.fromEntries(Object.entries(BREACHES).map(([kind, label]) => [label, findings[kind].length])),
    'Publishes refused': ledger.refusals.length,
    'Slowest refusal': seconds(largest(ledger.refusals.map(({ tookMs }) => tookMs))),
    Rounds: healingMs.length,
    'Time to heal, median': seconds(healingMs.toSorted((a, b) => a - b)[Math.floor(healingMs.length / 2)]),
    'Time to heal, longest': seconds(largest(healingMs)),
  };
}

function breachesOf({ store, healingMs, findings }, healWithinMs) {
  const found = Object.entries(BREACHES).flatMap(([kind, label]) =>
    findings[kind].slice(0, MOST_SHOWN).map((finding) => `${label}: ${finding}`),
  );
  const slow = healingMs.filter((ms) => ms > healWithinMs).map((ms) => `A round took ${seconds(ms)} to heal.`);
  return [...found, ...slow].map((line) => `${store}: ${line}`);
}

/** A table with a column for each store, and the first few breaches of each kind. */
function report(results, { healWithinMs }) {
  const columns = results.map(figuresOf);
  const cells = (label) => columns.map((figures) => figures[label].toLocaleString('en').padStart(10)).join('');
  return {
    table: Object.keys(columns[0]).map((label) => label.padEnd(40) + cells(label)),
    breaches: results.flatMap((result) => breachesOf(result, healWithinMs)),
  };
}

module.exports = { report };
