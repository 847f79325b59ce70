const startOf = (attempt) => Date.parse(attempt.started_at);
const endOf = (attempt) => startOf(attempt) + attempt.duration_ms;

/** How long a pending delivery is set to wait after its last attempt. */
const plannedWaitOf = (delivery) => Date.parse(delivery.next_attempt_at) - endOf(delivery.attempts.at(-1));

/** How long it did wait before each retry. A timer may be late, so tests hold these only to a lower bound. */
const waitsOf = ({ attempts }) => attempts.slice(1).map((attempt, at) => startOf(attempt) - endOf(attempts[at]));

/** Gives the delivery once its log has so many attempts. */
const afterAttempts = (scenario, id, count) => scenario.deliveryWhen(id, ({ attempts }) => attempts.length >= count);

/** Publishes, and gives the delivery after its first attempt. */
const attemptOnce = async (scenario, fields) => afterAttempts(scenario, (await scenario.publish(fields)).deliveryId, 1);

/** Makes a waiting delivery's next attempt now, and gives the delivery after it. */
async function retryNow(scenario, { id, attempts }) {
  await scenario.api.post(`/v1/deliveries/${id}/retry`);
  return afterAttempts(scenario, id, attempts.length + 1);
}

/** Takes a failing delivery through a schedule of hours, by noting each wait and then cutting it short. */
async function skipThroughWaits(scenario, count) {
  const waits = [];
  let delivery = await attemptOnce(scenario);
  while (waits.length < count) {
    waits.push(plannedWaitOf(delivery));
    delivery = await retryNow(scenario, delivery);
  }
  return { waits, delivery };
}

/** Replays a delivery's event to the scenario's endpoint, and gives the new delivery once it has ended. */
async function replay(scenario, { event_id }) {
  const { id } = await scenario.api.post(`${scenario.path}/deliveries/${event_id}/replay`);
  return scenario.ended(id);
}

/** A policy's `retry`, with so many retries and next to no wait. */
const quickRetries = (count) => ({ delays: Array(count).fill('10ms'), window: null });

module.exports = {
  afterAttempts,
  attemptOnce,
  endOf,
  plannedWaitOf,
  quickRetries,
  replay,
  retryNow,
  skipThroughWaits,
  startOf,
  waitsOf,
};
