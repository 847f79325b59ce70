const { until } = require('../support/until');

/**
 * A scenario with one delivery whose first call is open at the receiver, until `answer(status)`. Later calls get 204.
 * `expectDeliveredAfter(calls)` waits for the end, and checks that those calls used one attempt between them.
 */
async function holdCall(scenario, first_attempt) {
  let answer;
  const answers = [() => new Promise((resolve) => (answer = resolve)), 204];
  const made = await scenario({ policy: { first_attempt, timeout: '2m' }, answers });
  const { deliveryId } = await made.publish();
  await until(() => answer);

  async function expectDeliveredAfter(calls) {
    expect(await made.ended(deliveryId)).toMatchObject({
      status: 'delivered',
      attempt_count: 1,
      attempts: [{ number: 1, response_status: 204 }],
    });
    expect(made.receiver.requests).toHaveLength(calls);
    expect(await made.api.get(made.path)).toMatchObject({ status: 'active', consecutive_failures: 0 });
  }

  return { ...made, answer, expectDeliveredAfter };
}

/** One held call for each `first_attempt`. */
const holdCalls = (scenario) => Promise.all(['workflow', 'direct'].map((mode) => holdCall(scenario, mode)));

/** Sends SIGTERM, and answers the calls only once every process has begun to stop. Gives their exit codes. */
async function stopWithCallsOpen(services, held) {
  const exits = services.map((service) => service.kill('SIGTERM'));
  for (const { url } of services) await until(async () => !(await fetch(`${url}/readyz`).catch(() => null))?.ok);
  for (const { answer } of held) answer(204);
  return Promise.all(exits);
}

module.exports = { holdCalls, stopWithCallsOpen };
