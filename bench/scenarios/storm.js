const { until } = require('../../test/support/until');
const { startReceiver } = require('../receiver');
const { MODES, startHookline } = require('../senders');
const { openBystander } = require('../bystander');
const { openTraffic } = require('../traffic');

/** How late one tenant's 1 s retries come, beside another's deliveries that all fail and are retried every 3 s. */
module.exports = async function* storm(sized) {
  const count = sized(3000, 20);
  for (const mode of MODES) {
    const hookline = await startHookline();
    const bystander = await openBystander(hookline, mode);
    const quiet = await bystander.timeRetries(sized(10));

    await hookline.api.put('/v1/policies/storm', { extends: 'omi', first_attempt: mode, retry: { delays: ['3s'] } });
    const receiver = await startReceiver({ answer: () => 503 });
    const traffic = await openTraffic(hookline, { tenants: 1, receiver, policy: 'storm' });
    await traffic.publish(count, { batch: 100 });
    await until(() => receiver.calls > count / 4, { timeoutMs: Infinity });
    const [callsBefore, startedMs] = [receiver.calls, performance.now()];
    yield {
      'First attempt': `\`${mode}\``,
      'Failing deliveries': count,
      ...(await bystander.timeRetries(sized(120))),
      'Median ms, with no storm': quiet['Retry late by, median ms'],
      "The storm's calls/s": (1000 * (receiver.calls - callsBefore)) / (performance.now() - startedMs),
    };
    await hookline.stop();
  }
};
