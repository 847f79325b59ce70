const { describeDuration } = require('../../dist/core/domain/duration');
const { policyTable } = require('./policy-table');

const retried = () => 'Retried';

module.exports = () =>
  policyTable('Your response', {
    'Any 2xx': ({ timeout }) => `Delivered, if it comes within ${describeDuration(timeout)}`,
    '410 Gone': ({ on_410 }) => (on_410 === 'stop' ? 'Not retried: the delivery is `failed`' : retried()),
    '429 Too Many Requests': ({ on_429 }) =>
      on_429
        ? `Sent again after \`Retry-After\`: at most ${describeDuration(on_429.max_wait)}, and ` +
          `${describeDuration(on_429.default_wait)} without it. Given up after ${describeDuration(on_429.give_up_after)}`
        : retried(),
    'Any 3xx, any other 4xx, any 5xx': retried,
    'No response': ({ timeout }) => `Retried, once ${describeDuration(timeout)} have passed`,
    'No connection': ({ connect_timeout }) => `Retried, once ${describeDuration(connect_timeout)} have passed`,
    'A DNS, TLS or connection error': retried,
  });
