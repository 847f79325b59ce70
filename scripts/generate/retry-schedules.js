const { describeDuration, HOUR, MINUTE } = require('../../dist/core/domain/duration');
const { BUILT_IN_POLICIES } = require('../../dist/core/domain/policy/policy');
const { delayAfter, scheduleOf } = require('../../dist/core/domain/policy/schedule');
const { policyTable } = require('./policy-table');

const MOST_DELAYS = Math.max(...[...BUILT_IN_POLICIES.values()].map(({ retry }) => retry.delays.length));

const waitAfter = (number) => (rules) => {
  const delayMs = delayAfter(number, rules);
  return delayMs === null ? '' : describeDuration(delayMs);
};
const inHours = (ms) => `${Math.floor(ms / HOUR)} h ${Math.floor((ms % HOUR) / MINUTE)} min`;

module.exports = () =>
  policyTable('', {
    ...Object.fromEntries(
      Array.from({ length: MOST_DELAYS }, (_, at) => [`Wait after attempt ${at + 1}`, waitAfter(at + 1)]),
    ),
    'After any later one': waitAfter(MOST_DELAYS + 1),
    'Each wait varies by': ({ retry }) => (retry.jitter ? `±${retry.jitter * 100}%` : 'Nothing'),
    'No attempt later than': ({ retry }) => (retry.window ? `${retry.window / HOUR} hours after the first` : ''),
    'Attempts, at most': (rules) => scheduleOf(rules).length,
    'First to last, if each fails at once': (rules) =>
      (rules.retry.jitter ? 'About ' : '') + inHours(scheduleOf(rules).at(-1).after_ms),
    'The delivery is then': ({ final_status }) => `\`${final_status}\``,
  });
