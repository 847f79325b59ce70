const { setTimeout: sleep } = require('node:timers/promises');
const { startFlakyReceiver } = require('./receiver');
const { storeRetryingPolicy } = require('./senders');
const { quantile } = require('./timing');
const { openTraffic } = require('./traffic');

const DELAY_MS = 1000;
const GAP_MS = 250;

/** A tenant whose every event fails once, and is retried after a second. */
async function openBystander(hookline, mode) {
  const receiver = await startFlakyReceiver();
  const policy = await storeRetryingPolicy(hookline, mode, { delays: [`${DELAY_MS}ms`] });
  const traffic = await openTraffic(hookline, { tenants: 1, receiver, policy });

  /** Publishes four events a second, and tells how late their retries came. */
  async function timeRetries(count) {
    const target = receiver.delivered + count;
    receiver.gapsMs.length = 0;
    for (let sent = 0; sent < count; sent++) await Promise.all([traffic.publish(1), sleep(GAP_MS)]);
    await receiver.untilDelivered(target);
    return {
      'Retry late by, median ms': quantile(receiver.gapsMs, 0.5) - DELAY_MS,
      'At worst ms': quantile(receiver.gapsMs, 1) - DELAY_MS,
    };
  }

  return { timeRetries };
}

module.exports = { openBystander };
