// OpenTelemetry traces. This folder and the SDK are loaded only when tracing is switched on.
//
// A delivery may span days, processes and restarts, so no span stays open across it. Instead the publish's trace context
// is stored with each event, and every attempt's spans are its children.
import { diag, DiagLogLevel, trace } from '@opentelemetry/api';
import { NodeSDK, resources } from '@opentelemetry/sdk-node';
import type { Logger } from 'pino';
import type { Destination } from '../../core/destinations/destination';
import type { Publish } from '../../core/operations/publishing/publish';
import { MANIFEST } from '../manifest';
import { tracedDestination } from './call-spans';
import { tracedPublish } from './publish-span';

export interface Tracing {
  wrapPublish(publish: Publish): Publish;
  wrapDestination(destination: Destination): Destination;
  /** Exports the spans that are left. */
  stop(): Promise<void>;
}

/** The SDK reads its exporter, sampler and resource from the `OTEL_*` variables itself. */
export function startTracing(log: Logger): Tracing {
  const defaults = resources.resourceFromAttributes({
    'service.name': 'hookline',
    'service.version': MANIFEST.version,
  });
  const sdk = new NodeSDK({
    resource: resources.defaultResource().merge(defaults),
    // Without these it would export metrics and logs too.
    metricReaders: [],
    logRecordProcessors: [],
  });
  const warn = (message: string) => log.warn({ source: 'opentelemetry' }, message);
  const logger = { error: warn, warn, info: warn, debug: warn, verbose: warn };
  diag.setLogger(logger, { logLevel: DiagLogLevel.WARN, suppressOverrideMessage: true });
  sdk.start();

  const tracer = trace.getTracer('hookline', MANIFEST.version);
  return {
    wrapPublish: (publish) => tracedPublish(tracer, publish),
    wrapDestination: (destination) => tracedDestination(tracer, destination),
    stop: () => sdk.shutdown().catch((error: Error) => warn(`The last spans were not exported: ${error.message}`)),
  };
}
