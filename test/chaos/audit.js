// Holds Hookline's own log against the ledger. Every finding is a line of text that names its delivery or endpoint.
const { durationMs } = require('../../dist/core/domain/duration');
const { MOST_ATTEMPTS } = require('./load');

/** A call's answer is recorded within milliseconds. This leaves room for a busy machine, and no more. */
const IN_FLIGHT_MS = 5000;

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** Whether a sender was killed or cut off while `call` was open, or answered but not yet recorded because the store was away. */
function killExplains({ kills, cuts, storeOutages }, call, repeat) {
  return [...kills, ...cuts].some((kill) => {
    const overlaps = storeOutages.map(({ from, to }) => Math.max(0, Math.min(to, kill.from) - Math.max(from, call.at)));
    const recordableMs = overlaps.reduce((ms, overlapMs) => ms - overlapMs, kill.from - call.at);
    return call.earliestAt <= kill.to && kill.from <= repeat.at && recordableMs <= IN_FLIGHT_MS;
  });
}

function auditDelivery(ledger, { id, failures }, row, calls, found) {
  const attempts = groupBy(calls, (call) => call.attempt);
  const told = (what) => `${id} ${what}; the receiver saw attempts [${calls.map((call) => call.attempt)}]`;
  for (const [attempt, same] of attempts) {
    for (const [at, repeat] of same.slice(1).entries()) {
      const list = killExplains(ledger, same[at], repeat) ? found.explainedDuplicates : found.needlessDuplicates;
      const arrivals = [same[at], repeat].map((call) => new Date(call.at).toISOString());
      list.push(told(`had attempt ${attempt} at ${arrivals.join(' and at ')}`));
    }
  }

  if (!row) return found.lost.push(told('is not in the log'));
  if (row.status === 'pending') return found.stuck.push(told(`is pending, and waits for ${row.waiting_for}`));
  const wasCancelled = row.status === 'cancelled' && ledger.cancelled.has(id);
  const hadItsDue = failures < MOST_ATTEMPTS ? calls.some((call) => call.status === 204) : attempts.size >= failures;
  const rightStatus = failures < MOST_ATTEMPTS ? 'delivered' : 'dead';
  if (!wasCancelled && (row.status !== rightStatus || !hadItsDue)) found.lost.push(told(`ended ${row.status}`));

  // A kill can take the record of a cancelled delivery's last call with it.
  const rightCount = Math.min(failures + 1, MOST_ATTEMPTS);
  const isRight = wasCancelled
    ? row.attempt_count <= attempts.size
    : row.attempt_count === rightCount && attempts.size === rightCount;
  if (!isRight) found.wronglyCharged.push(told(`used ${row.attempt_count} attempts, with ${failures} to fail`));
}

function auditLimits({ name, max_in_flight, rate_limit, ordered }, calls, isCancelled) {
  const breaches = [];
  const latestByKey = new Map();
  for (const [at, call] of calls.entries()) {
    const breach = (what) => breaches.push(`${name} ${what} at ${new Date(call.at).toISOString()}`);
    if (call.open > (max_in_flight ?? 64)) breach(`had ${call.open} calls open`);

    const spanMs = rate_limit && at >= rate_limit.count ? call.at - calls[at - rate_limit.count].earliestAt : null;
    if (spanMs !== null && spanMs < durationMs(rate_limit.per))
      breach(`had ${rate_limit.count + 1} calls in ${spanMs} ms`);

    // Cancelling ends a delivery while its call may be on the way, and the next need not wait for that.
    if (!ordered || isCancelled(call)) continue;
    const latest = latestByKey.get(call.key);
    if (latest?.place > call.place) breach(`had ${call.event_id} after ${latest.event_id}`);
    else latestByKey.set(call.key, call);
  }
  return breaches;
}

/** `log` has the API's rows for the ledger's endpoints and their deliveries, once nothing more is expected to happen. */
function audit(ledger, log) {
  const found = { lost: [], stuck: [], explainedDuplicates: [], needlessDuplicates: [], wronglyCharged: [] };
  const keyOf = ({ endpoint_id, event_id }) => `${ledger.endpoints.get(endpoint_id).name} ${event_id}`;
  const keyOfCall = ({ endpoint, event_id }) => `${endpoint} ${event_id}`;
  const callsByDelivery = groupBy(ledger.calls, keyOfCall);
  const rows = new Map(log.deliveries.map((row) => [row.id, row]));

  for (const delivery of ledger.deliveries.values()) {
    auditDelivery(ledger, delivery, rows.get(delivery.id), callsByDelivery.get(keyOf(delivery)) ?? [], found);
  }
  for (const { id, event_id } of log.deliveries.filter((row) => !ledger.deliveries.has(row.id))) {
    found.needlessDuplicates.push(`${id} of ${event_id} is in the log, and no 202 named it`);
  }
  for (const { id, status, backlog } of log.endpoints) {
    const { name } = ledger.endpoints.get(id);
    if (status !== 'active') found.wronglyCharged.push(`${name} is ${status}`);
    if (Object.values(backlog).some(Boolean)) found.stuck.push(`${name} has a backlog of ${JSON.stringify(backlog)}`);
  }

  const cancelled = new Set([...ledger.cancelled].map((id) => keyOf(ledger.deliveries.get(id))));
  const callsByEndpoint = groupBy(ledger.calls, (call) => call.endpoint);
  const limitBreaches = [...ledger.endpoints.values()].flatMap((endpoint) =>
    auditLimits(endpoint, callsByEndpoint.get(endpoint.name) ?? [], (call) => cancelled.has(keyOfCall(call))),
  );
  const wrongRefusals = groupBy(
    ledger.refusals.filter(({ status }) => status !== 503),
    ({ status }) => status,
  );
  const answers = [...wrongRefusals].map(([status, all]) => `Publishing answered ${status}, ${all.length} times.`);
  return { ...found, limitBreaches, wrongAnswers: [...answers, ...ledger.complaints] };
}

module.exports = { audit };
