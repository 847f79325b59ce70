import {
  type Client,
  isGrpcServiceError,
  WorkflowExecutionAlreadyStartedError,
  WorkflowNotFoundError,
} from '@temporalio/client';
import { defineSearchAttributeKey } from '@temporalio/common';
import type { Delivery } from '../core/domain/delivery/delivery';
import { workflowIdOf } from '../core/domain/workflow-id';
import type { EndpointRef } from '../core/operations/endpoints/lock';
import type { Witness } from '../core/store/queries/endpoints/health-changes';
import type { Recovery } from '../core/store/queries/deliveries/recoveries';
import type { DeliveryInput } from '../workflows/delivery';
import { SEARCH_ATTRIBUTES, SIGNALS, TASK_QUEUES } from '../workflows/names';
import { startingEagerly } from './eager-starts';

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
   * A delivery whose workflow is still running gets no second one: that one is woken. True when Temporal has
   * handed the first task straight to this process.
   */
  async startDelivery(delivery: Delivery, timeoutMs: number, begin: DeliveryInput['begin']): Promise<boolean> {
    const { id, tenant_id, endpoint_id, event_id, event_type } = delivery;
    const input: DeliveryInput = {
      id,
      endpoint_id,
      event_type,
      timeout_ms: timeoutMs,
      attempts: delivery.attempt_count,
      begin,
    };
    try {
      const options = {
        workflowId: workflowIdOf('delivery', id),
        taskQueue: TASK_QUEUES.deliveries,
        args: [input],
        requestEagerStart: true,
        typedSearchAttributes: searchableBy(tenant_id, endpoint_id, event_id, event_type),
        staticSummary: `${delivery.replay_of ? 'Replay' : 'Deliver'} ${asCode(event_type)}`,
      };
      const handle = await startingEagerly(() => this.client.workflow.start('delivery', options));
      return handle.eagerlyStarted;
    } catch (error) {
      if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
      await this.client.workflow.getHandle(workflowIdOf('delivery', id)).signal(SIGNALS.released);
      return false;
    }
  }

  /** Throws a WorkflowNotFoundError unless the workflow is running. */
  recheckDelivery(id: string): Promise<void> {
    return this.client.workflow.getHandle(workflowIdOf('delivery', id)).signal(SIGNALS.recheck);
  }

  signalEndpoint(id: string): Promise<void> {
    return this.client.workflow.getHandle(workflowIdOf('endpoint', id)).signal(SIGNALS.news);
  }

  /** Gives the endpoint's run, be it a new one or one that was there. A new one begins by reading the news. */
  async startEndpoint({ id, tenant_id }: EndpointRef): Promise<Witness> {
    const { workflowId, firstExecutionRunId } = await this.client.workflow.start('endpoint', {
      workflowId: workflowIdOf('endpoint', id),
      workflowIdConflictPolicy: 'USE_EXISTING',
      taskQueue: TASK_QUEUES.endpoints,
      args: [{ id, tenant_id }],
      requestEagerStart: true,
      typedSearchAttributes: searchableBy(tenant_id, id),
      staticSummary: "An endpoint's health. It takes the signals pause, resume and disable",
    });
    return { workflowId, runId: firstExecutionRunId };
  }

  async startRecovery({ id, tenant_id, endpoint_id }: Recovery): Promise<void> {
    await this.client.workflow.start('recovery', {
      workflowId: workflowIdOf('recovery', id),
      workflowIdConflictPolicy: 'USE_EXISTING',
      taskQueue: TASK_QUEUES.endpoints,
      args: [id],
      typedSearchAttributes: searchableBy(tenant_id, endpoint_id),
      staticSummary: 'Replay what an endpoint has missed',
    });
  }

  async knows({ workflowId, runId }: Witness): Promise<boolean> {
    try {
      await this.client.workflow.getHandle(workflowId, runId).describe();
      return true;
    } catch (error) {
      if (error instanceof WorkflowNotFoundError || (isGrpcServiceError(error) && error.code === GRPC_NOT_FOUND))
        return false;
      throw error;
    }
  }

  /** The endpoints whose workflow somebody has ended since then. */
  async endpointsEndedSince(since: number): Promise<string[]> {
    const ended = `ExecutionStatus IN ('Terminated', 'Canceled', 'Failed') AND CloseTime > '${new Date(since).toISOString()}'`;
    const prefix = workflowIdOf('endpoint', '');
    const ids = [];
    for await (const { workflowId } of this.client.workflow.list({ query: `WorkflowType = 'endpoint' AND ${ended}` })) {
      ids.push(workflowId.slice(prefix.length));
    }
    return ids;
  }

  /** Throws unless the server answers, and has the namespace. */
  async ping(): Promise<void> {
    await this.client.workflowService.describeNamespace({ namespace: this.client.options.namespace });
  }
}
