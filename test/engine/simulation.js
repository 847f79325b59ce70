// Runs the real operations on a real store and an injected clock. It stands in for Temporal and the workers' loops, by
// doing whatever is due and then moving the clock to the next thing that will be, so days of a schedule take moments.
const { outcomeOf } = require('../../dist/core/destinations/http/http-destination');
const { createAddressGuard } = require('../../dist/core/destinations/network/address-guard');
const { takeUnscheduled } = require('../../dist/core/dispatch/deadlines');
const { createRoundRobin, takeTurns } = require('../../dist/core/dispatch/turns');
const { GRACE_MS } = require('../../dist/core/domain/delivery/delivery');
const { stepFor } = require('../../dist/core/domain/delivery/step');
const { ADMIN_KEY } = require('../../dist/core/domain/principal');
const { createTenant } = require('../../dist/core/operations/accounts/tenants');
const { Sender } = require('../../dist/core/operations/delivery/send');
const { TroubleWatch } = require('../../dist/core/operations/delivery/trouble-watch');
const { createEndpoint } = require('../../dist/core/operations/endpoints/endpoints');
const { reviewHealth } = require('../../dist/core/operations/endpoints/health');
const { obey } = require('../../dist/core/operations/endpoints/status');
const { takeOverdueWithFetches } = require('../../dist/core/operations/polling/end-fetches');
const { putPolicy } = require('../../dist/core/operations/publishing/catalog');
const { createPublish } = require('../../dist/core/operations/publishing/publish');
const { heartbeat } = require('../../dist/core/operations/upkeep/heartbeat');
const { attemptsOf } = require('../../dist/core/store/queries/deliveries/attempts');
const { deadlinesIn, findDeliveries } = require('../../dist/core/store/queries/deliveries/deliveries');
const { readQueues } = require('../../dist/core/store/queries/endpoints/queues');
const { queuesToWake } = require('../../dist/core/store/queries/endpoints/turns');
const { lockDowntime, writeDowntime } = require('../../dist/core/store/queries/upkeep/downtime');
const { sql } = require('../../dist/core/store/sql');

const SILENT = { info() {}, warn() {} };
const guard = createAddressGuard({ allowNetworks: ['127.0.0.0/8'], allowHttp: false, ownServices: [] });

/** A receiver's script gives a status, `{ status, headers }`, or the class of a failure such as `'dns'`. */
function resultOf(given) {
  if (typeof given === 'string') return { kind: 'failure', errorClass: given, message: `It failed: ${given}.` };
  return { kind: 'response', headers: {}, body: '', ...(typeof given === 'number' ? { status: given } : given) };
}

async function startSimulation(stores, dialect = 'sqlite', { openCalls = 1024 } = {}) {
  const store = await stores.store(await stores.newLocation(dialect));
  const { db } = store;
  let now = Date.now();
  store.clock = { now: () => now };
  const receivers = new Map();
  const timers = new Map();
  const reviews = new Map();
  const sim = { store, workflowRuns: 0, reach: () => 'reached', now: () => now };

  const destination = {
    async send({ url }, message) {
      const receiver = receivers.get(url);
      const call = { at: now, eventId: message.eventId, attempt: message.attemptNumber };
      receiver.calls.push(call);
      const result = resultOf((call.result = await receiver.respond(call)));
      const trace = { url, remoteIp: null, requestHeaders: {}, startedAt: call.at, sentAt: call.at };
      const response = result.kind === 'response' ? result : null;
      return { ...trace, durationMs: now - call.at, outcome: outcomeOf(result, now), response };
    },
    reach: async (receiver) => sim.reach(receiver),
  };
  const troubles = new TroubleWatch(store, destination);
  const ports = { log: SILENT, mostLocalSends: Infinity, onClaim() {}, onEndedElsewhere: (id) => timers.delete(id) };
  const sender = new Sender({ store, destination, troubles, capacity: { openCalls, workflowStarts: 16 }, ...ports });
  const capacity = () => sender.capacity({ healthy: 16, new: 4, slow: 4 });
  const publish = createPublish({ store, launcher: () => null });
  const roundRobins = new Map();

  function follow({ id, endpoint_id }, step) {
    if (step.send) timers.set(id, { id, endpoint_id, at: now + step.send.afterMs });
    else timers.delete(id);
  }

  async function launch({ calls, starts }) {
    sim.workflowRuns += starts.length;
    for (const { delivery } of starts) follow(delivery, stepFor(delivery, now));
    await Promise.all(calls.map((call) => sender.sendDirectly(call)));
  }

  async function turn(group, rows = 16) {
    if (!roundRobins.has(group)) roundRobins.set(group, createRoundRobin(store, group));
    return takeTurns(store, await roundRobins.get(group)(rows), capacity());
  }

  async function review(endpoint) {
    const { verdict, outage, wait_ms, mail_is_due } = await reviewHealth(store, endpoint.id);
    reviews.delete(endpoint.id);
    if (verdict) await obey(store, endpoint, { to: 'disabled', by: verdict });
    else if (outage?.probe_is_due) await sender.probe(endpoint.id);
    else if (mail_is_due) await db.transaction(async (tx) => tx.run(sql`update alerts set mail_status = 'not_sent'`));
    if (wait_ms !== null) reviews.set(endpoint.id, { ...endpoint, at: now + wait_ms });
  }

  /** Does one kind of thing that is due. Gives the time at which the next is, which is `now` if it did anything. */
  async function step() {
    const [[{ deadline }], queues] = await Promise.all([
      db.all(sql`select min(deadline_at) as deadline from deliveries where deadline_at is not null`),
      db.all(sql`select endpoint_id as id, dispatch_group, wake_at, signal_at, unscheduled from endpoint_queues`),
    ]);
    const isDue = (at) => at !== null && at <= now;
    const dueTimers = [...timers.values()].filter(({ at }) => isDue(at));
    const groups = new Set(queues.flatMap((queue) => queue.dispatch_group ?? []));
    const dueReview = queues.find(({ id, signal_at }) => isDue(signal_at) || isDue(reviews.get(id)?.at ?? null));

    if (dueTimers.length > 0) {
      await Promise.all(dueTimers.map(async (it) => follow(it, await sender.send({ ...it, is_local: true }))));
    } else if (isDue(deadline)) {
      for (const stage of Object.keys(GRACE_MS)) {
        const due = await deadlinesIn(db, stage, now, 250);
        if (due.length > 0) await launch(await takeOverdueWithFetches({ store, log: SILENT }, stage, due, capacity()));
      }
    } else if (queues.some((queue) => isDue(queue.wake_at))) {
      const ids = await queuesToWake(db, now, 200);
      await launch(await takeTurns(store, new Map(ids.map((id) => [id, 1])), capacity()));
    } else if (groups.size > 0) {
      for (const group of groups) await launch(await turn(group));
    } else if (queues.some((queue) => queue.unscheduled > 0)) {
      await launch({ calls: [], starts: await takeUnscheduled(store, 100) });
    } else if (dueReview) {
      await review(dueReview);
    } else {
      const times = [deadline, ...queues.flatMap((queue) => [queue.wake_at, queue.signal_at])];
      const ofWorkflows = [...timers.values(), ...reviews.values()].map(({ at }) => at);
      return Math.min(...times.map((at) => at ?? Infinity), ...ofWorkflows);
    }
    return now;
  }

  /** Time passes with a worker running, so none of it is downtime. */
  async function moveClockTo(time) {
    now = time;
    await db.transaction(async (tx) => writeDowntime(tx, { ...(await lockDowntime(tx)), seen_at: now }));
  }

  /** Runs for so long on the clock, or until nothing is left to happen. */
  async function run(ms = Infinity) {
    const until = now + ms;
    for (let next = await step(); next <= until && next < Infinity; next = await step()) {
      if (next > now) await moveClockTo(next);
    }
    if (until < Infinity) await moveClockTo(until);
  }

  let made = 0;
  /** An endpoint in a tenant of its own, unless `tenant_id` is given. `policy` is a name or a definition. */
  async function addEndpoint({ policy = 'standard', respond = () => 204, tenant_id, ...fields } = {}) {
    const name = `n${++made}`;
    if (typeof policy === 'object') await putPolicy(store, ADMIN_KEY, name, policy);
    if (!tenant_id) await createTenant(store, ADMIN_KEY, { id: (tenant_id = name) });
    const url = `http://127.0.0.${(made % 250) + 1}/${name}`;
    const given = {
      tenant_id,
      url,
      policy: typeof policy === 'object' ? name : policy,
      event_types: [name],
      ...fields,
    };
    const { id } = (await createEndpoint({ store, guard, site: { defaultPolicy: 'standard' } }, ADMIN_KEY, given))
      .endpoint;
    const receiver = { id, tenant_id, respond, calls: [] };
    receivers.set(url, receiver);
    return Object.assign(receiver, {
      view: async () => (await readQueues(store, db, [id])).get(id),
      /** Gives the ids of the deliveries. */
      async publish(count = 1) {
        const event = { tenant_id, type: name, data: '{}', value: {}, fieldPrefix: '' };
        return (await publish(Array.from({ length: count }, () => ({ ...event })))).map((it) => it.deliveries[0].id);
      },
    });
  }

  await moveClockTo(now);
  return Object.assign(sim, {
    sender,
    troubles,
    capacity,
    turn,
    run,
    addEndpoint,
    rows: async (ids) => (await findDeliveries(db, ids)).toSorted((a, b) => (a.id < b.id ? -1 : 1)),
    attemptsOf: (id) => attemptsOf(db, id),
    /** The clock jumps, forward or back, with no worker running. Gives what the next heartbeat does. */
    jump(ms) {
      now += ms;
      return heartbeat(store, null);
    },
    operatorEvents: async () => (await db.all(sql`select type from operator_events order by id`)).map((it) => it.type),
  });
}

module.exports = { startSimulation };
