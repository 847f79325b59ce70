// Converts between spans and the W3C headers that events store and receivers get.
import {
  type Context,
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  type Span,
  trace,
} from '@opentelemetry/api';
import { core } from '@opentelemetry/sdk-node';

const propagator = new core.W3CTraceContextPropagator();

export function contextFrom(headers: { traceparent?: string | null; tracestate?: string | null }): Context {
  return propagator.extract(ROOT_CONTEXT, headers, defaultTextMapGetter);
}

export const contextOf = (span: Span): Context => trace.setSpan(ROOT_CONTEXT, span);

export function headersOf(span: Span): { traceparent?: string; tracestate?: string } {
  const headers = {};
  propagator.inject(contextOf(span), headers, defaultTextMapSetter);
  return headers;
}
