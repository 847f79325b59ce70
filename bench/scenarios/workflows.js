const { startTemporalServer } = require('../../test/support/temporal-server');
const { distantAddress } = require('../distant');
const { startFlakyReceiver } = require('../receiver');
const { startBare, startHookline, storeRetryingPolicy } = require('../senders');
const { sideBySide } = require('../side-by-side');
const { openTraffic, openWarmTraffic } = require('../traffic');

const ROUNDS = 3;

/** The default, a workflow for each delivery, beside a bare workflow on a Temporal server of the same kind. */
module.exports = async function* workflows(sized) {
  for (const roundTripMs of [0, 30]) {
    const servers = [await startTemporalServer(), await startTemporalServer()];
    const [ours, theirs] = await Promise.all(
      servers.map(({ address, port }) => (roundTripMs > 0 ? distantAddress(port, roundTripMs) : address)),
    );
    const hookline = await startHookline({ env: { TEMPORAL_ADDRESS: ours } });
    const bare = await startBare('workflow', { TEMPORAL_ADDRESS: theirs });
    const [healthy, baseline] = [
      await openWarmTraffic(hookline, 'workflow', sized),
      await openWarmTraffic(bare, 'workflow', sized),
    ];
    const policy = await storeRetryingPolicy(hookline, 'workflow', { delays: ['1s'] });
    const failing = await openTraffic(hookline, { receiver: await startFlakyReceiver(), policy });
    const count = sized(800);
    const medians = await sideBySide(ROUNDS, {
      bare: () => baseline.burst(count),
      healthy: () => healthy.burst(count),
      ...(roundTripMs === 0 && { failing: () => failing.burst(count) }),
    });
    const rate = (name) => medians[name]?.((run) => run.delivered) ?? null;
    yield {
      'Round trip to Temporal, ms': roundTripMs,
      'Bare workflow/s': rate('bare'),
      'Hookline/s': rate('healthy'),
      Ratio: rate('healthy') / rate('bare'),
      'Hookline/s, all failing once': rate('failing'),
    };
    await Promise.all([hookline, bare, ...servers].map((it) => it.stop()));
  }
};
