const { BUILT_IN_POLICIES } = require('../../dist/core/domain/policy/policy');
const { policyTable } = require('./policy-table');

const isGroup = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

function pathsIn(group) {
  return Object.entries(group).flatMap(([key, value]) =>
    isGroup(value) ? pathsIn(value).map((path) => [key, ...path]) : [[key]],
  );
}

function row(path) {
  const valueIn = (policy) => path.reduce((parent, key) => parent?.[key], policy) ?? 'null';
  return [`\`${path.join('.')}\``, (_, policy) => `\`${[valueIn(policy)].flat().join(' ')}\``];
}

module.exports = () => policyTable('Field', Object.fromEntries(pathsIn(BUILT_IN_POLICIES.get('standard')).map(row)));
