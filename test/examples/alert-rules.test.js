const fs = require('node:fs');
const path = require('node:path');

const read = (file) => fs.readFileSync(path.join(__dirname, '../..', file), 'utf8');
const rules = read('examples/prometheus-alerts.yml');

test('the alert rules use only metrics, labels and values that the docs list', () => {
  const rows = read('docs/monitoring.md').split('\n');
  const selectors = [...rules.matchAll(/(hookline_\w+)(?:\{(\w+)=~?"(.*?)"\})?/g)];
  expect(selectors.length).toBeGreaterThan(5);
  for (const [, name, label, values] of selectors) {
    const row = rows.find((it) => it.startsWith(`| \`${name}\``));
    for (const word of label ? [label, ...values.split('|')] : [name]) expect(row).toContain(`\`${word}\``);
  }
});

test('the docs list each rule', () => {
  const listed = read('docs/monitoring.md').match(/(?<=^\| `)Hookline\w+/gm);
  expect(listed.toSorted()).toEqual(rules.match(/(?<=alert: )\w+/g).toSorted());
});
