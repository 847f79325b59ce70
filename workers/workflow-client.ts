import { type Client, isGrpcServiceError, WorkflowNotFoundError } from '@temporalio/client';
import { defineSearchAttributeKey } from '@temporalio/common';
import type { Delivery } from '../core/domain/delivery/delivery';
import type { Step } from '../core/domain/delivery/step';
import type { EndpointClass } from '../core/domain/endpoint/queue';
import { workflowIdOf } from '../core/domain/workflow-id';
import type { EndpointRef } from '../core/operations/endpoints/lock';
import type { Recovery } from '../core/domain/recovery/recovery';
import type { DeliveryInput } from '../workflows/delivery';
import { SEARCH_ATTRIBUTES, SIGNALS, TASK_QUEUES } from '../workflows/names';

const KEYS = SEARCH_ATTRIBUTES.map((name) => defineSearchAttributeKey(name, 'KEYWORD'));

/** In the order of `SEARCH_ATTRIBUTES`. */
const searchableBy = (...values: string[]) => values.map((value, at) => ({ key: KEYS[at]!, value }));

/** Temporal's UI reads a summary as Markdown, with HTML. Nothing is markup in a code span, but the mark that ends it. */
const asCode = (text: string) => `\`${text.slice(0, 60).replaceAll('`', "'")}\``;

const GRPC_NOT_FOUND = 5;

/** All that Hookline asks of Temporal, apart from running workers. */
export class WorkflowClient {
  constructor(private readonly client: Client) {}

  /**
   * Starts a new run of the delivery's workflow. The row is the record, so a run that is still open, as one that is
   * overdue may be, is replaced. True when Temporal has handed the first task straight to this process.
   */
  async startDelivery(
    delivery: Delivery,
    endpointClass: EndpointClass,
    timeoutMs: number,
    step: Step,
  ): Promise<boolean> {
    const { id, tenant_id, endpoint_id, event_id, event_type } = delivery;
    const isSlow = endpointClass === 'slow';
    const input: DeliveryInput = { id, endpoint_id, event_type, timeout_ms: timeoutMs, first_step: step };
    const { eagerlyStarted } = await this.client.workflow.start('delivery', {
      workflowId: workflowIdOf('delivery', id),
      workflowIdConflictPolicy: 'TERMINATE_EXISTING',
      taskQueue: isSlow ? TASK_QUEUES.slow : TASK_QUEUES.healthy,
      args: [input],
      // A slow endpoint's call waits its turn in the task queue, so that starts slow down when that falls behind.
      requestEagerStart: !isSlow || delivery.stage !== 'starting',
      typedSearchAttributes: searchableBy(tenant_id, endpoint_id, event_id, event_type),
      staticSummary: `${delivery.replay_of ? 'Replay' : 'Deliver'} ${asCode(event_type)}`,
    });
    return eagerlyStarted;
  }

  /** This and `signalEndpoint` throw a WorkflowNotFoundError unless the workflow is running. */
  recheckDelivery(id: string): Promise<void> {
    return this.client.workflow.getHandle(workflowIdOf('delivery', id)).signal(SIGNALS.recheck);
  }

  signalEndpoint(id: string): Promise<void> {
    return this.client.workflow.getHandle(workflowIdOf('endpoint', id)).signal(SIGNALS.healthChanged);
  }

  async startEndpoint({ id, tenant_id }: EndpointRef): Promise<void> {
    await this.client.workflow.start('endpoint', {
      workflowId: workflowIdOf('endpoint', id),
      workflowIdConflictPolicy: 'USE_EXISTING',
      taskQueue: TASK_QUEUES.endpoints,
      args: [{ id, tenant_id }],
      requestEagerStart: true,
      typedSearchAttributes: searchableBy(tenant_id, id),
      staticSummary: "An endpoint's health. It takes the signals pause, resume and disable",
    });
  }

  /** Starts the recovery's workflow, or wakes the run that is there. One that 0.1.0 started is replaced. */
  async wakeRecovery({ id, tenant_id, endpoint_id, has_old_run }: Recovery): Promise<void> {
    await this.client.workflow.signalWithStart('recovery', {
      workflowId: workflowIdOf('recovery', id),
      workflowIdConflictPolicy: has_old_run ? 'TERMINATE_EXISTING' : 'USE_EXISTING',
      taskQueue: TASK_QUEUES.endpoints,
      args: [id],
      signal: SIGNALS.recheck,
      signalArgs: [],
      typedSearchAttributes: searchableBy(...[tenant_id, endpoint_id].filter((it) => it !== null)),
      staticSummary: 'Send events in bulk, and report what arrived. Cancelling it cancels the recovery',
    });
  }

  async knowsEndpoint(id: string): Promise<boolean> {
    try {
      await this.client.workflow.getHandle(workflowIdOf('endpoint', id)).describe();
      return true;
    } catch (error) {
      if (error instanceof WorkflowNotFoundError || (isGrpcServiceError(error) && error.code === GRPC_NOT_FOUND))
        return false;
      throw error;
    }
  }

  /** The endpoints whose workflow somebody has ended since then. */
  async endpointsEndedSince(since: number): Promise<string[]> {
    const prefix = workflowIdOf('endpoint', '');
    const ids = [];
    // A server on SQLite reads all its workflows for one query with `IN`, and uses an index for each of these.
    for (const status of ['Terminated', 'Canceled', 'Failed']) {
      const closed = `ExecutionStatus = '${status}' AND CloseTime > '${new Date(since).toISOString()}'`;
      for await (const { workflowId } of this.client.workflow.list({
        query: `WorkflowType = 'endpoint' AND ${closed}`,
      })) {
        ids.push(workflowId.slice(prefix.length));
      }
    }
    return ids;
  }

  /** Ends the runs that 0.1.0 left on a task queue which no worker polls. Their rows get new runs. False if it found none. */
  async endRetiredRuns(): Promise<boolean> {
    const query = `ExecutionStatus = 'Running' AND TaskQueue = 'hookline-deliveries'`;
    let hasFound = false;
    for await (const { workflowId, runId } of this.client.workflow.list({ query })) {
      hasFound = true;
      await this.client.workflow
        .getHandle(workflowId, runId)
        .terminate('Hookline was upgraded. A new run takes over if the delivery is still pending.')
        .catch((error) => (error instanceof WorkflowNotFoundError ? null : Promise.reject(error)));
    }
    return hasFound;
  }

  /** Throws unless the server responds, and has the namespace. */
  async ping(): Promise<void> {
    await this.client.workflowService.describeNamespace({ namespace: this.client.options.namespace });
  }
}
