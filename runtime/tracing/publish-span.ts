import { SpanKind, SpanStatusCode, type Tracer } from '@opentelemetry/api';
import { Problem } from '../../core/domain/problem';
import type { Publish } from '../../core/operations/publishing/publish';
import { contextFrom, headersOf } from './trace-context';

/** A span for each event, so that a large batch does not become one trace. The event is stored with its span's context. */
export function tracedPublish(tracer: Tracer, publish: Publish): Publish {
  return async (events) => {
    const spans = events.map((event) => {
      const attributes = { 'hookline.tenant.id': event.tenant_id, 'hookline.event.type': event.type };
      return tracer.startSpan('publish', { kind: SpanKind.PRODUCER, attributes }, contextFrom(event));
    });
    try {
      const receipts = await publish(events.map((event, at) => ({ ...event, ...headersOf(spans[at]!) })));
      for (const [at, { id }] of receipts.entries()) spans[at]!.setAttribute('hookline.event.id', id);
      return receipts;
    } catch (error) {
      // The message is left out, since a refusal may quote the event's data.
      const type = error instanceof Problem ? error.code : (error as Error).name;
      for (const span of spans) span.setAttribute('error.type', type).setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      for (const span of spans) span.end();
    }
  };
}
