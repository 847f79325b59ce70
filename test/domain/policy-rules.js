const { rulesOf } = require('../../dist/core/domain/policy/policy');
const { resolvePolicies } = require('../../dist/core/domain/policy/definition');

/** The rules, in milliseconds, of a built-in policy with any changes. */
function rulesLike(base, changes = {}) {
  return rulesOf(resolvePolicies(new Map([['changed', { extends: base, ...changes }]])).get('changed'));
}

module.exports = { rulesLike };
