const { BUILT_IN_POLICIES, rulesOf } = require('../../dist/core/domain/policy/policy');

/**
 * A Markdown table with a column for each built-in policy. `rows` maps a row's label to a function of
 * `(rules, policy)` that gives its cell.
 */
function policyTable(corner, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  const heading = [corner, ...[...BUILT_IN_POLICIES.keys()].map((name) => `\`${name}\``)];
  const cellsOf = (cell) => [...BUILT_IN_POLICIES.values()].map((policy) => cell(rulesOf(policy), policy));
  return [
    line(heading),
    line(heading.map(() => '---')),
    ...Object.entries(rows).map(([label, cell]) => line([label, ...cellsOf(cell)])),
  ].join('\n');
}

module.exports = { policyTable };
