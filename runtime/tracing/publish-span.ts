import { type Span, SpanKind, SpanStatusCode, type Tracer } from '@opentelemetry/api';
import { Problem } from '../../core/domain/problem';
import type { NewEvent, Outcome } from '../../core/operations/publishing/new-event';
import type { Publish } from '../../core/operations/publishing/publish';
import { contextFrom, headersOf } from './trace-context';

/** The message is left out, since a refusal may quote the event's data. */
function markFailed(span: Span, error: Error): void {
  span.setAttribute('error.type', error instanceof Problem ? error.code : error.name);
  span.setStatus({ code: SpanStatusCode.ERROR });
}

/** A span for each event, so that a large batch does not become one trace. The event is stored with its span's context. */
export function tracedPublish(tracer: Tracer, publish: Publish): Publish {
  async function traced<Result extends Outcome>(events: NewEvent[], send: (events: NewEvent[]) => Promise<Result[]>) {
    const spans = events.map((event) => {
      const attributes = { 'hookline.tenant.id': event.tenant_id, 'hookline.event.type': event.type };
      return tracer.startSpan('publish', { kind: SpanKind.PRODUCER, attributes }, contextFrom(event));
    });
    try {
      const outcomes = await send(events.map((event, at) => ({ ...event, ...headersOf(spans[at]!) })));
      for (const [at, outcome] of outcomes.entries()) {
        if (outcome instanceof Problem) markFailed(spans[at]!, outcome);
        else spans[at]!.setAttribute('hookline.event.id', outcome.id);
      }
      return outcomes;
    } catch (error) {
      for (const span of spans) markFailed(span, error as Error);
      throw error;
    } finally {
      for (const span of spans) span.end();
    }
  }
  return Object.assign((events: NewEvent[]) => traced(events, publish), {
    each: (events: NewEvent[]) => traced(events, publish.each),
  });
}
