const { startReceiver } = require('../receiver');
const { MODES, startHookline } = require('../senders');
const { quantile } = require('../timing');
const { openTraffic, openWarmTraffic } = require('../traffic');

const perSecond = (count) => ({ name: `\`rate_limit\` of ${count} a second`, rate_limit: { count, per: '1s' } });

/** A limit lets calls through in waves: `wave` of them, every `waveMs`. */
function limitsFor(mode) {
  const count = mode === 'direct' ? 500 : 40;
  return [
    { ...perSecond(count), wave: count, waveMs: 1000 },
    { name: '`max_in_flight` of 8, answers in 250 ms', max_in_flight: 8, delayMs: 250, wave: 8, waveMs: 250 },
  ];
}

/** How near to its limit an endpoint with a backlog runs. */
module.exports = async function* limits(sized) {
  const hookline = await startHookline();
  for (const mode of MODES) {
    await openWarmTraffic(hookline, mode, sized);
    for (const { name, wave, waveMs, delayMs, ...fields } of limitsFor(mode)) {
      const receiver = await startReceiver({ delayMs });
      const times = [];
      receiver.onDelivered = () => times.push(performance.now());
      const traffic = await openTraffic(hookline, { receiver, policy: mode, tenants: 1, ...fields });
      await traffic.burst(wave * sized(5000 / waveMs, 3), { batch: 1000 });

      // From the middle of the first wave to the middle of the last, as the first did not have to wait.
      const spanMs = quantile(times.slice(-wave), 0.5) - quantile(times.slice(0, wave), 0.5);
      const rate = (1000 * (times.length - wave)) / spanMs;
      const allowed = (1000 * wave) / waveMs;
      yield {
        'First attempt': `\`${mode}\``,
        Limit: name,
        'Allowed/s': allowed,
        'Delivered/s': rate,
        '% of the limit': (100 * rate) / allowed,
      };
    }
  }
};
