const { setTimeout: sleep } = require('node:timers/promises');

/**
 * Waits until `probe` gives something truthy, and returns that. A probe that throws, as a failed `expect` does, is
 * tried again, and its last error is the one reported.
 */
async function until(probe, { timeoutMs = 100_000, everyMs = 50 } = {}) {
  const giveUpAt = Date.now() + timeoutMs;
  const timedOut = new Error(`Still not true after ${timeoutMs} ms: ${probe}`);
  for (;;) {
    try {
      const result = await probe();
      if (result) return result;
    } catch (error) {
      timedOut.cause = error;
    }
    if (Date.now() > giveUpAt) throw timedOut.cause ?? timedOut;
    await sleep(everyMs);
  }
}

module.exports = { until };
