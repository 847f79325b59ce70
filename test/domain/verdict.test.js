// A delivery's verdict, over every combination of its own state, its attempts, its replays and its endpoint.
const { initialState, STAGES } = require('../../dist/core/domain/delivery/delivery');
const { gateFor } = require('../../dist/core/domain/delivery/gates');
const { DAY, HOUR, MINUTE } = require('../../dist/core/domain/duration');
const { WAIT_REASONS } = require('../../dist/core/domain/endpoint/queue');
const { BUILT_IN_POLICIES, rulesOf } = require('../../dist/core/domain/policy/policy');
const { verdictOf } = require('../../dist/core/domain/verdict/verdict');

const NOW = Date.UTC(2027, 0, 31);
const FAILURE = {
  attempt_count: 1,
  first_attempt_at: NOW - MINUTE,
  error_class: 'http_5xx',
  error_message: 'HTTP 503.',
};
const LIVE_KEY = { scopes: ['*'], expires_at: null, revoked_at: null };

const pending = (stage, waitingFor, next_attempt_at = NOW) => ({ row: { stage, next_attempt_at }, waitingFor });
const ended = (status, stage = null) => ({
  row: { status, stage, next_attempt_at: null, ended_at: NOW - 1 },
  waitingFor: null,
});
const isRetryStage = (stage) => !['queued', 'blocked', 'starting', 'sending'].includes(stage);

/** Each dimension's values, by name. */
const DIMENSIONS = {
  state: {
    sending: pending('sending', null),
    starting: pending('starting', 'turn'),
    blocked: pending('blocked', 'ordering'),
    ...Object.fromEntries(WAIT_REASONS.map((reason) => [`queued for ${reason}`, pending('queued', reason)])),
    ...Object.fromEntries(STAGES.filter(isRetryStage).map((stage) => [stage, pending(stage, 'retry', NOW + HOUR)])),
    ...Object.fromEntries(['delivered', 'failed', 'dead', 'exhausted', 'cancelled'].map((it) => [it, ended(it)])),
    'cancelled in its call': ended('cancelled', 'sending'),
  },
  attempts: { none: {}, failed: FAILURE, acknowledged: { attempt_count: 1 } },
  replay: { none: null, pending: { id: 'dlv_2', arrivedAt: null }, arrived: { id: 'dlv_2', arrivedAt: NOW - 2 } },
  endpoint: {
    active: { status: 'active' },
    paused: { status: 'paused' },
    disabled: { status: 'disabled' },
    locked: { status: 'disabled', locked: true },
    deleted: { status: 'deleted' },
  },
  policy: Object.fromEntries(['standard', 'officehero'].map((name) => [name, rulesOf(BUILT_IN_POLICIES.get(name))])),
  owner: {
    none: null,
    live: LIVE_KEY,
    revoked: { ...LIVE_KEY, revoked_at: 1 },
    expiring: { ...LIVE_KEY, expires_at: NOW + MINUTE },
    narrowed: { ...LIVE_KEY, scopes: ['order.*'] },
  },
  content: { present: {}, personal: { contains_pii: 1 }, erased: {} },
};

function factsOf(names) {
  const chosen = (dimension) => DIMENSIONS[dimension][names[dimension]];
  const { row, waitingFor } = chosen('state');
  const delivery = {
    ...initialState(NOW),
    event_type: 'invoice.paid',
    ...chosen('content'),
    ...chosen('attempts'),
    ...row,
  };
  return {
    delivery,
    endpoint: {
      ...chosen('endpoint'),
      status_changed_at: NOW - DAY,
      owner: chosen('owner'),
      settings: {},
      receiver: {},
    },
    endpointRules: chosen('policy'),
    rules: chosen('policy'),
    waitingFor,
    endpointTriedAt: NOW + MINUTE,
    acknowledgedAt: names.attempts === 'acknowledged' ? NOW - 1 : null,
    replay: chosen('replay'),
    isErased: names.content === 'erased',
    now: NOW,
  };
}

/** An acknowledged attempt ends a pending delivery, and a delivered one has had one. */
function canOccur({ state, attempts }) {
  const { status = 'pending' } = DIMENSIONS.state[state].row;
  if (status === 'delivered') return attempts === 'acknowledged';
  if (attempts === 'acknowledged') return status !== 'pending' && state !== 'cancelled in its call';
  return attempts === 'failed' || status === 'pending' || status === 'cancelled';
}

const CASES = Object.entries(DIMENSIONS)
  .reduce(
    (all, [dimension, values]) =>
      all.flatMap((it) => Object.keys(values).map((name) => ({ ...it, [dimension]: name }))),
    [{}],
  )
  .filter(canOccur)
  .map((names) => {
    const facts = factsOf(names);
    const verdict = verdictOf(facts);
    return { names, facts, verdict, isPending: facts.delivery.status === 'pending', words: JSON.stringify(verdict) };
  });

const isOpen = ({ delivery, endpoint, endpointRules }, at) =>
  gateFor(delivery, endpoint, endpointRules, at).kind === 'open';

const INVARIANTS = {
  'it has arrived exactly when an attempt or a replay was acknowledged': ({ names, verdict }) =>
    (verdict.arrived === 'yes') === (names.attempts === 'acknowledged' || names.replay === 'arrived') &&
    (verdict.arrived === 'yes') === (verdict.arrived_at !== null),
  'it is "no" exactly when nothing under way can bring it': ({ names, facts, verdict, isPending }) => {
    const isUnderWay =
      facts.delivery.stage === 'sending' || (isPending ? names.endpoint !== 'deleted' : names.replay === 'pending');
    return verdict.arrived === 'yes' || (verdict.arrived === 'no') === !isUnderWay;
  },
  'a replay is linked unless the delivery itself arrived': ({ names, verdict }) =>
    (verdict.replay_id !== null) === (names.replay !== 'none' && names.attempts !== 'acknowledged'),
  'there is a cause unless the delivery itself arrived': ({ names, verdict }) =>
    (verdict.cause === null) === (names.attempts === 'acknowledged'),
  'attempts are promised only where a call can be made': ({ facts, verdict: { next }, isPending }) =>
    (next.step !== 'retry' && next.attempts_left === null) ||
    (isPending && isOpen(facts, facts.delivery.next_attempt_at)),
  'a pending delivery always has a next step, and an ended one never waits': ({ verdict: { next }, isPending }) =>
    (isPending ? ['response', 'retry', 'wait', 'fail'] : ['response', 'replay', 'none']).includes(next.step),
  'it is held for a resume only under a policy that holds': ({ names, verdict: { next } }) =>
    next.gives_up_at === null || next.summary !== 'Held until resumed' || names.policy === 'standard',
  'a retry is allowed exactly when it would make a call': ({ names, facts, verdict, isPending }) =>
    verdict.actions.retry.allowed === (isPending && isOpen(facts, NOW) && names.state !== 'blocked'),
  'a replay is allowed exactly when it would make a call': ({ facts, verdict }) =>
    verdict.actions.replay.allowed === (!facts.isErased && isOpen(facts, NOW)),
  'only what is pending can be cancelled': ({ verdict, isPending }) => verdict.actions.cancel.allowed === isPending,
  'each refused action has its reason': ({ verdict }) =>
    Object.values(verdict.actions).every(({ allowed, reason }) => allowed === (reason === null)),
  'a replay is suggested only when it is allowed': ({ verdict }) =>
    verdict.actions.replay.allowed || !verdict.next.detail.includes('A replay sends'),
  'nobody is told to resume or mend a deleted endpoint': ({ names, words }) =>
    names.endpoint !== 'deleted' || !/resume|Check |Give /i.test(words),
  'no word is missing': ({ words }) => !/undefined|NaN|""/.test(words),
};

test.each(Object.entries(INVARIANTS))('%s', (_name, holds) => {
  expect(CASES.length).toBeGreaterThan(15_000);
  expect(CASES.find((it) => !holds(it))).toBeUndefined();
});

describe('examples', () => {
  const usual = {
    attempts: 'failed',
    replay: 'none',
    endpoint: 'active',
    policy: 'standard',
    owner: 'none',
    content: 'present',
  };
  const verdictWhen = (names) => verdictOf(factsOf({ ...usual, state: 'sleeping', ...names }));

  test('a retry gives its time, and what is left of the schedule', () => {
    expect(verdictWhen({ policy: 'officehero' }).next).toMatchObject({
      step: 'retry',
      at: NOW + HOUR,
      attempts_left: 7,
      gives_up_at: NOW + HOUR + 22 * HOUR + 20 * MINUTE,
    });
  });

  test('a paused endpoint holds it or fails it, as its policy says', () => {
    expect(verdictWhen({ endpoint: 'paused' }).next).toMatchObject({ step: 'wait', gives_up_at: NOW + HOUR + 7 * DAY });
    expect(verdictWhen({ endpoint: 'paused', policy: 'officehero' })).toMatchObject({
      arrived: 'not_yet',
      next: { step: 'fail', at: NOW + HOUR },
      actions: { retry: { allowed: false, reason: 'The endpoint is paused. Resume it first.' } },
    });
  });

  test('a cancellation is the cause, unless it was the replay’s arrival that cancelled it', () => {
    const facts = factsOf({ ...usual, state: 'cancelled', replay: 'arrived' });
    expect(verdictOf(facts).cause.code).toBe('http_5xx');
    expect(verdictOf({ ...facts, replay: { id: 'dlv_2', arrivedAt: NOW } }).cause.code).toBe('cancelled');
  });

  test('an owner key that expires before the retry is foreseen, and a retry now can still work', () => {
    expect(verdictWhen({ owner: 'expiring' })).toMatchObject({
      next: { step: 'fail', detail: expect.stringContaining('expires before then') },
      actions: { retry: { allowed: true } },
    });
  });
});
