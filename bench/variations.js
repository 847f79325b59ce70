const { startHookline } = require('./senders');
const { openTraffic, openWarmTraffic } = require('./traffic');

/**
 * Rows for bursts with a direct first attempt, each held against the first. A variation has a `name`, and may have a
 * `count` of events, the options of its `traffic` and of its `events`, `prepare(hookline)`, and an `env` of settings.
 */
async function* compareVariations(sized, variations) {
  let hookline;
  let first;
  for (const { name, count = 5000, traffic: options, events, prepare, env } of variations) {
    if (!hookline || env) {
      await hookline?.stop();
      hookline = await startHookline({ env });
      await openWarmTraffic(hookline, 'direct', sized);
    }
    await prepare?.(hookline);
    const traffic = await openTraffic(hookline, { policy: 'direct', ...options });
    await traffic.burst(sized(count / 10), events);
    const { delivered, cpuMs } = await traffic.burst(sized(count), events);
    first ??= delivered;
    yield { With: name, 'Delivered/s': delivered, 'Of the first row': delivered / first, 'CPU ms each': cpuMs.sender };
  }
}

module.exports = { compareVariations };
