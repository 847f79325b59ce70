import { type Context, type Span, SpanKind, SpanStatusCode, type Tracer } from '@opentelemetry/api';
import { asyncLocalStorage as activityStorage } from '@temporalio/activity';
import type { Destination } from '../../core/destinations/destination';
import { contextFrom, contextOf, headersOf } from './trace-context';

/** The workflow's part in an attempt, from when Temporal scheduled its activity. Null for a call that no workflow makes. */
function startWorkflowSpan(tracer: Tracer, parent: Context): Span | null {
  const info = activityStorage.getStore()?.info;
  if (!info) return null;
  const attributes = {
    'temporal.workflow.id': info.workflowExecution?.workflowId,
    'temporal.run.id': info.workflowExecution?.runId,
    'temporal.task_queue': info.taskQueue,
  };
  const startTime = new Date(Math.min(Date.now(), info.currentAttemptScheduledTimestampMs));
  return tracer.startSpan('delivery workflow', { kind: SpanKind.CONSUMER, attributes, startTime }, parent);
}

/** A span for each call, whose context the receiver gets. It holds no path, header or body, since any may be a secret. */
export function tracedDestination(tracer: Tracer, destination: Destination): Destination {
  return {
    ...destination,
    async send(receiver, message) {
      const published = contextFrom(message);
      const workflow = startWorkflowSpan(tracer, published);
      const attributes = {
        'server.address': URL.canParse(receiver.url) ? new URL(receiver.url).hostname : undefined,
        'hookline.event.id': message.eventId,
        'hookline.delivery.id': message.deliveryId,
        'hookline.attempt': message.attemptNumber,
      };
      const call = tracer.startSpan(
        'call',
        { kind: SpanKind.CLIENT, attributes },
        workflow ? contextOf(workflow) : published,
      );
      const fail = (type: string) => call.setAttribute('error.type', type).setStatus({ code: SpanStatusCode.ERROR });
      try {
        const exchange = await destination.send(receiver, { ...message, ...headersOf(call) });
        const { outcome, response } = exchange;
        if (response) call.setAttribute('http.response.status_code', response.status);
        if (outcome.kind !== 'acknowledged') fail(outcome.errorClass);
        return exchange;
      } catch (error) {
        fail((error as Error).name);
        throw error;
      } finally {
        call.end();
        workflow?.end();
      }
    },
  };
}
