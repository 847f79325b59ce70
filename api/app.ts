import { randomUUID } from 'node:crypto';
import type { RequestListener, ServerResponse } from 'node:http';
import express from 'express';
import type { Logger } from 'pino';
import { Problem } from '../core/domain/problem';
import { createAuthenticate } from '../core/operations/accounts/authenticate';
import { StoreUnavailable } from '../core/store/database';
import { writeAnswer, writeProblem } from './http/response';
import { pages } from './pages';
import { probes, type WhyNotReady } from './probes';
import type { Services } from './http/route';
import { routes } from './v1/routes';
import { serveRoute } from './http/serve-route';

export interface ApiOptions {
  services: Services;
  adminKey: string;
  frameAncestors: string[];
  whyNotReady: WhyNotReady;
  log: Logger;
}

const REQUEST_ID = 'X-Request-Id';
const PUBLISH_PATH = '/v1/events';

function expressPathsOf(path: string): string[] {
  const own = path.replaceAll(/\{(\w+)\}/g, ':$1');
  return [...new Set([own, own.replace('/webhook-endpoints', '/webhook_endpoints')])];
}

export function createApi({ services, adminKey, frameAncestors, whyNotReady, log }: ApiOptions): RequestListener {
  const authenticate = createAuthenticate(services.store.db, adminKey);

  function problemOf(error: unknown, request_id: unknown): Problem {
    if (error instanceof Problem) return error;
    if (error instanceof URIError)
      return new Problem('malformed_request', 'The path has a broken percent escape.', 'path');
    if (error instanceof StoreUnavailable) {
      log.warn({ request_id }, error.message);
      return new Problem(
        'unavailable',
        'The store is not available. Try again; an event with an id is safe to repeat.',
      );
    }
    log.error({ request_id, err: error }, 'A request failed');
    return new Problem('internal_error', `Hookline failed. Its log has the cause, under the request id ${request_id}.`);
  }

  function fail(response: ServerResponse, error: unknown): void {
    const problem = problemOf(error, response.getHeader(REQUEST_ID));
    if (response.headersSent) response.destroy();
    else writeProblem(response, problem);
  }

  const app = express().disable('x-powered-by').set('query parser', false);
  for (const [path, probe] of probes(whyNotReady)) app.get(path, (_request, response) => probe(response));
  let description: string | undefined;
  app.get('/openapi.json', (_request, response) => {
    description ??= JSON.stringify((require('./v1/openapi') as typeof import('./v1/openapi')).describeApi());
    writeAnswer(response, 200, description);
  });

  for (const route of routes) {
    const serve = serveRoute(route, services, authenticate);
    const method = route.method.toLowerCase() as Lowercase<typeof route.method>;
    app[method](expressPathsOf(route.path), (request, response) => serve(request, response, request.params));
  }
  for (const path of new Set(routes.map((route) => route.path))) {
    const allowed = routes.flatMap((route) => (route.path === path ? route.method : [])).join(', ');
    app.all(expressPathsOf(path), (request, response) => {
      response.setHeader('Allow', allowed);
      throw new Problem('method_not_allowed', `${path} takes ${allowed}, not ${request.method}.`);
    });
  }
  app.use(pages({ frameAncestors }));
  app.use((request) => {
    throw new Problem('not_found', `There is nothing at ${request.path}. /docs lists the API's paths.`);
  });
  app.use(((error, _request, response, _next) => fail(response, error)) satisfies express.ErrorRequestHandler);

  const publishRoute = routes.find((route) => route.method === 'POST' && route.path === PUBLISH_PATH)!;
  const publish = serveRoute(publishRoute, services, authenticate);

  return (request, response) => {
    const given = request.headers['x-request-id'];
    response.setHeader(REQUEST_ID, typeof given === 'string' && /^[\w.:-]{1,128}$/.test(given) ? given : randomUUID());
    // The one call that comes thousands of times a second skips Express's router, which would cost more than it does.
    if (request.method !== 'POST' || request.url !== PUBLISH_PATH) return void app(request, response);
    publish(request, response, {}).catch((error) => fail(response, error));
  };
}
