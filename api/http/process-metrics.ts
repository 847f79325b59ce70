// The metrics that belong to one process. Those of the service as a whole come from the store: see api/v1/metrics.ts.
import type { ServerResponse } from 'node:http';
import { collectDefaultMetrics, Counter, Histogram, Registry } from 'prom-client';
import type { Route } from './route';

export const METRICS_MEDIA_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;
export const METRICS_ROLES: Route['roles'] = ['admin', 'monitor'];

/** What nginx logs for a request whose client left before the response. */
const CLIENT_LEFT = 499;

const registry = new Registry();
const requests = new Counter({
  name: 'hookline_http_requests_total',
  help: "Requests to the API's routes, by the status of the response.",
  labelNames: ['method', 'route', 'status'],
  registers: [registry],
});
const durations = new Histogram({
  name: 'hookline_http_request_duration_seconds',
  help: 'How long the API takes to respond.',
  labelNames: ['method', 'route'],
  buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
  registers: [registry],
});
let isCollectingDefaults = false;

/** Counts a request when its response ends. The label is the route's template, so it holds nothing that a caller chose. */
export function measureRequest(
  { method, path: route }: Pick<Route, 'method' | 'path'>,
  response: ServerResponse,
): void {
  const startedMs = performance.now();
  response.once('close', () => {
    requests.inc({ method, route, status: response.headersSent ? response.statusCode : CLIENT_LEFT });
    durations.observe({ method, route }, (performance.now() - startedMs) / 1000);
  });
}

export function processMetricsText(): Promise<string> {
  // From the first scrape on, because watching the event loop wakes the process a hundred times a second.
  if (!isCollectingDefaults) collectDefaultMetrics({ register: registry });
  isCollectingDefaults = true;
  return registry.metrics();
}
