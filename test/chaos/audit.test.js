// A chaos run that passes means something only if its audit can fail.
const { audit } = require('./audit');

const call = (event, changes) => ({
  endpoint: 'shop',
  event_id: `event-${event}`,
  key: 'a',
  place: event,
  attempt: 1,
  status: 204,
  open: 1,
  at: 10_000 * event,
  ...changes,
});

/** The kinds of finding for two events that were each delivered at once, but for the changes. */
function kindsFound({ calls = [call(1), call(2)], limits, firstRow, endpoint, extraRows = [], ...entries } = {}) {
  const deliveries = [1, 2].map((n) => ({ id: `dlv_${n}`, endpoint_id: 'ep', event_id: `event-${n}`, failures: 0 }));
  const ledger = {
    endpoints: new Map([['ep', { name: 'shop', ...limits }]]),
    deliveries: new Map(deliveries.map((delivery) => [delivery.id, delivery])),
    calls: calls.map((it) => ({ earliestAt: it.at, ...it })),
    cancelled: new Set(),
    kills: [],
    cuts: [],
    storeOutages: [],
    refusals: [],
    complaints: [],
    ...entries,
  };
  const [first, second] = deliveries.map((delivery) => ({ ...delivery, status: 'delivered', attempt_count: 1 }));
  const log = {
    deliveries: [...(firstRow === null ? [] : [{ ...first, ...firstRow }]), second, ...extraRows],
    endpoints: [{ id: 'ep', status: 'active', backlog: { pending: 0, in_flight: 0 }, ...endpoint }],
  };
  return Object.entries(audit(ledger, log)).flatMap(([kind, findings]) => (findings.length > 0 ? [kind] : []));
}

const repeated = [call(1), call(2), call(1, { at: 60_000 })];
const killAt = (from) => [{ from, to: from + 10 }];
const cancelledRow = { status: 'cancelled' };
const oneASecond = { rate_limit: { count: 1, per: '1s' } };

test.each([
  ['a clean run', {}, []],
  ['a 202 with no row', { firstRow: null }, ['lost']],
  ['a delivery that never arrived', { calls: [call(2)] }, ['lost', 'wronglyCharged']],
  ['a cancellation that nobody asked for', { firstRow: cancelledRow }, ['lost']],
  ['a cancellation that was asked for', { firstRow: cancelledRow, cancelled: new Set(['dlv_1']) }, []],
  ['a delivery left pending', { firstRow: { status: 'pending' } }, ['stuck']],
  ['a place never given back', { endpoint: { backlog: { in_flight: 1 } } }, ['stuck']],
  ['an attempt used with no call', { firstRow: { attempt_count: 2 } }, ['wronglyCharged']],
  ['a disabled endpoint', { endpoint: { status: 'disabled' } }, ['wronglyCharged']],
  ['an event stored twice', { extraRows: [{ id: 'dlv_3', event_id: 'event-1' }] }, ['needlessDuplicates']],
  ['a repeat with no kill', { calls: repeated }, ['needlessDuplicates']],
  ['a repeat of a call in flight at a kill', { calls: repeated, kills: killAt(10_100) }, ['explainedDuplicates']],
  ['a repeat of a call in flight at a cut', { calls: repeated, cuts: killAt(10_100) }, ['explainedDuplicates']],
  ['a repeat of a call made after a kill', { calls: repeated, kills: killAt(9000) }, ['needlessDuplicates']],
  ['a repeat of a call long before a kill', { calls: repeated, kills: killAt(30_000) }, ['needlessDuplicates']],
  [
    'a repeat of a call that could not be recorded before a kill',
    { calls: repeated, kills: killAt(30_000), storeOutages: [{ from: 10_001, to: 29_000 }] },
    ['explainedDuplicates'],
  ],
  ['too many open', { limits: { max_in_flight: 2 }, calls: [call(1), call(2, { open: 3 })] }, ['limitBreaches']],
  ['calls too close', { limits: oneASecond, calls: [call(1), call(2, { at: 10_999 })] }, ['limitBreaches']],
  [
    'calls only seen close',
    { limits: oneASecond, calls: [call(1, { earliestAt: 9000 }), call(2, { at: 10_001 })] },
    [],
  ],
  ['one key out of order', { limits: { ordered: true }, calls: [call(2), call(1)] }, ['limitBreaches']],
  ['two keys in any order', { limits: { ordered: true }, calls: [call(2, { key: 'b' }), call(1)] }, []],
  ['a 500 to a publisher', { refusals: [{ status: 503 }, { status: 500 }] }, ['wrongAnswers']],
])('the audit judges %s', (_name, changes, kinds) => {
  expect(kindsFound(changes)).toEqual(kinds);
});
