// Publishes an event from an activity of your own Temporal workflow.
//
//   HOOKLINE_URL=http://127.0.0.1:8070 HOOKLINE_API_KEY=… TEMPORAL_ADDRESS=127.0.0.1:7233 node main.cjs order-17 4200
const { Client } = require('@temporalio/client');
const { ApplicationFailure } = require('@temporalio/common');
const { NativeConnection, Worker } = require('@temporalio/worker');
const { Hookline, HooklineError } = require('hookline/client');

const { HOOKLINE_URL, HOOKLINE_API_KEY, TEMPORAL_ADDRESS, TENANT_ID = 'default' } = process.env;

// Temporal does the retrying.
const hookline = new Hookline({ url: HOOKLINE_URL, apiKey: HOOKLINE_API_KEY, maxRetries: 0 });

async function publishEvent(event) {
  try {
    return (await hookline.events.publish(event)).id;
  } catch (error) {
    const isRefused = error instanceof HooklineError && !error.isTemporary && error.status < 500;
    throw isRefused ? ApplicationFailure.nonRetryable(error.message, error.code) : error;
  }
}

async function main(orderId, amount) {
  const taskQueue = 'orders';
  const connection = await NativeConnection.connect({ address: TEMPORAL_ADDRESS });
  const workflowsPath = require.resolve('./workflow.cjs');
  const worker = await Worker.create({ connection, taskQueue, workflowsPath, activities: { publishEvent } });
  const args = [{ tenantId: TENANT_ID, orderId, amount: Number(amount) }];
  const eventId = await worker.runUntil(
    new Client({ connection }).workflow.execute('payOrder', { taskQueue, workflowId: `pay-${orderId}`, args }),
  );
  console.log(`Published ${eventId}.`);
  await connection.close();
}

main(...process.argv.slice(2));
