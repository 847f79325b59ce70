const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { metricsText } = require('../../dist/api/v1/metrics');
const { openStore } = require('../../dist/core/store/store');

/** What an empty store's /metrics says. */
async function scrape() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-metrics-'));
  const { db } = await openStore({ sqlitePath: path.join(folder, 'empty.db') }, 'a key to a store with no secrets');
  try {
    return await metricsText({ db, clock: Date });
  } finally {
    await db.close();
    fs.rmSync(folder, { recursive: true });
  }
}

module.exports = async () => {
  const text = await scrape();
  const rows = [...text.matchAll(/^# HELP (\w+) (.*)\n# TYPE \w+ (\w+)/gm)].map(([, name, help, type]) => {
    const series = [...text.matchAll(new RegExp(`^${name}\\{(\\w+)="(\\w+)"`, 'gm'))];
    const values = series.map(([, , value]) => `\`${value}\``).join(', ');
    return `| \`${name}\` | ${type} | ${help}${values && ` \`${series[0][1]}\` is one of ${values}.`} |`;
  });
  return ['| Metric | Type | Meaning |', '| --- | --- | --- |', ...rows].join('\n');
};
