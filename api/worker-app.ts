import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import type { Logger } from 'pino';
import { requireRole } from '../core/domain/principal';
import { Problem } from '../core/domain/problem';
import { createAuthenticate } from '../core/operations/accounts/authenticate';
import type { Store } from '../core/store/store';
import { fail } from './http/api';
import { writeProblem } from './http/problem-document';
import { METRICS_MEDIA_TYPE, METRICS_ROLES, processMetricsText } from './http/process-metrics';
import { readBearerKey } from './http/read-request';
import { writeResponse } from './http/response';
import { probes, type WhyNotReady } from './probes';

interface WorkerAppOptions {
  store: Store;
  adminKey: string;
  whyNotReady: WhyNotReady;
  log: Logger;
}

/** All that a worker serves: the probes, and the metrics of its own process, for the same keys as the API's. */
export function createWorkerApp({ store, adminKey, whyNotReady, log }: WorkerAppOptions): RequestListener {
  const authenticate = createAuthenticate(store, adminKey);
  const probesByPath = probes(whyNotReady);

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const path = request.url!.split('?')[0]!;
    const probe = probesByPath.get(path);
    if (probe) return probe(response);
    if (path !== '/metrics') throw new Problem('not_found', 'A worker serves only /healthz, /readyz and /metrics.');
    requireRole(await authenticate(readBearerKey(request)), METRICS_ROLES);
    return writeResponse(response, 200, await processMetricsText(), METRICS_MEDIA_TYPE);
  }

  return (request, response) => {
    serve(request, response).catch((error) => fail({ writeError: writeProblem }, log, response, error));
  };
}
