const { describeDisabling } = require('../../dist/core/domain/endpoint/health');
const { policyTable } = require('./policy-table');

function when(reason, rule) {
  const cell = ({ disable }) => (disable[rule] === null ? '' : `When ${describeDisabling(reason, disable)}`);
  return { [`\`${reason}\``]: cell };
}

module.exports = () =>
  policyTable('', {
    ...when('auto_no_success', 'no_success_for'),
    ...when('auto_consecutive_failures', 'consecutive_failures'),
    ...when('auto_410_repeat', 'gone'),
    ...when('auto_7_day_all_dead', 'all_dead_within'),
    'Mail goes to': ({ notify }) => (notify === 'admins' ? 'Your admins' : 'Your technical contacts'),
    'While it is paused or disabled': ({ while_inactive }) =>
      while_inactive === 'hold' ? 'Deliveries wait, and go out when you resume' : 'Deliveries fail as they come up',
  });
