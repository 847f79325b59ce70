const { until } = require('../support/until');

/** A handle on a workflow's latest run, once there is one. */
async function workflowOf({ service }, workflowId) {
  const handle = service.temporal().workflow.getHandle(workflowId);
  await until(() => handle.describe());
  return handle;
}

const endpointWorkflowOf = (scenario) => workflowOf(scenario, `endpoint-${scenario.endpoint.id}`);

/** Has the endpoint's workflow look at its rules now, and gives what it then says. This shows that none is met. */
async function reviewedHealth(scenario) {
  const workflow = await endpointWorkflowOf(scenario);
  let health = {};
  // Twice: a review that finds a rule met is followed by the disabling, which only the next review shows.
  for (let reviews = 0; reviews < 2; reviews++) {
    const askedAt = Date.now();
    await workflow.signal('news');
    await until(async () => Date.parse((health = await workflow.query('health')).as_of) > askedAt);
  }
  return health;
}

/** Every piece of text in a history, with its payloads decoded. */
function textOf(value) {
  if (ArrayBuffer.isView(value)) return Buffer.from(value).toString();
  return typeof value === 'object' && value !== null ? Object.values(value).map(textOf).join('\n') : String(value);
}

const historyTextOf = async (workflow) => textOf(await workflow.fetchHistory());

const untilClosed = (workflow, status) => until(async () => (await workflow.describe()).status.name === status);

module.exports = { endpointWorkflowOf, historyTextOf, reviewedHealth, untilClosed, workflowOf };
