const { startFlakyReceiver } = require('../receiver');
const { MODES, startHookline, storeRetryingPolicy } = require('../senders');
const { quantile } = require('../timing');
const { openTraffic } = require('../traffic');

const DELAY_MS = 250;

/** Every delivery fails once: how late the retry comes when they are few, and how many get through when they are many. */
module.exports = async function* retries(sized) {
  const hookline = await startHookline();
  for (const mode of MODES) {
    const receiver = await startFlakyReceiver();
    const policy = await storeRetryingPolicy(hookline, mode, { delays: [`${DELAY_MS}ms`] });
    const traffic = await openTraffic(hookline, { receiver, policy });
    await traffic.burst(sized(50));
    const { delivered } = await traffic.burst(sized(200));
    receiver.gapsMs.length = 0;
    await traffic.trickle(sized(30));
    yield {
      'First attempt': `\`${mode}\``,
      'Delivered/s': delivered,
      'Retry late by, median ms': quantile(receiver.gapsMs, 0.5) - DELAY_MS,
      'At worst ms': quantile(receiver.gapsMs, 1) - DELAY_MS,
    };
  }
};
