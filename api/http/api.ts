import type { ServerResponse } from 'node:http';
import express from 'express';
import type { Logger } from 'pino';
import { Problem } from '../../core/domain/problem';
import { StoreUnavailable } from '../../core/store/database';
import type { Route, Services } from './route';
import { type RequestRules, serveRoute } from './serve-route';
import { TooManyRequests } from './tenant-limits';

/** What sets one API apart from another. Limits, input checks and `Idempotency-Key` are the same for all. */
export interface Api extends RequestRules {
  /** A request under this path that matches no route gets this API's own kind of error. */
  prefix: string;
  routes: Route[];
  /** Further spellings of a route's path. */
  aliasesOf?(path: string): string[];
  writeError(response: ServerResponse, problem: Problem): void;
}

export const REQUEST_ID = 'X-Request-Id';

/** A client that ignores `Retry-After` would otherwise keep the process busy with refusing it. */
const REFUSAL_DELAY_MS = 250;

function problemOf(error: unknown, request_id: unknown, log: Logger): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof URIError)
    return new Problem('malformed_request', 'The path has a broken percent escape.', 'path');
  if (error instanceof StoreUnavailable) {
    log.warn({ request_id }, error.message);
    return new Problem('unavailable', 'The store is not available. Try again; an event with an id is safe to repeat.');
  }
  log.error({ request_id, err: error }, 'A request failed');
  return new Problem('internal_error', `The server failed. Its log has the cause, under the request id ${request_id}.`);
}

/** Responds to any error in the API's format. */
export function fail({ writeError }: Pick<Api, 'writeError'>, log: Logger, response: ServerResponse, error: unknown) {
  const problem = problemOf(error, response.getHeader(REQUEST_ID), log);
  if (response.headersSent) return void response.destroy();
  if (problem.code === 'unauthorized') response.setHeader('WWW-Authenticate', 'Bearer');
  if (problem.code === 'unavailable') response.setHeader('Retry-After', '1');
  if (!(problem instanceof TooManyRequests)) return writeError(response, problem);
  response.setHeader('Retry-After', problem.retryAfterSeconds);
  setTimeout(() => writeError(response, problem), REFUSAL_DELAY_MS);
}

export function nothingAt(request: express.Request): never {
  throw new Problem('not_found', `There is nothing at ${request.baseUrl}${request.path}. /docs lists the API's paths.`);
}

/** Serves the API's routes. A request outside its prefix that matches none of them falls through. */
export function mountApi(api: Api, services: Services, log: Logger): express.Router {
  const router = express.Router();
  const expressPathsOf = (path: string) =>
    [...new Set([path, ...(api.aliasesOf?.(path) ?? [])])].map((it) => it.replaceAll(/\{(\w+)\}/g, ':$1'));

  for (const route of api.routes) {
    const serve = serveRoute(api, route, services);
    const method = route.method.toLowerCase() as Lowercase<Route['method']>;
    router[method](expressPathsOf(route.path), (request, response) => serve(request, response, request.params));
  }
  for (const path of new Set(api.routes.map((route) => route.path))) {
    const allowed = api.routes.flatMap((route) => (route.path === path ? route.method : [])).join(', ');
    router.all(expressPathsOf(path), (request, response) => {
      response.setHeader('Allow', allowed);
      throw new Problem('method_not_allowed', `${path} takes ${allowed}, not ${request.method}.`);
    });
  }
  router.use(api.prefix, nothingAt);
  const onError: express.ErrorRequestHandler = (error, _request, response, _next) => fail(api, log, response, error);
  return router.use(onError);
}
