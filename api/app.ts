import { randomUUID } from 'node:crypto';
import type { RequestListener } from 'node:http';
import express from 'express';
import type { Logger } from 'pino';
import { createAuthenticate } from '../core/operations/accounts/authenticate';
import { createTenantIdOf } from '../core/operations/accounts/tenant-names';
import { type Api, fail, mountApi, nothingAt, REQUEST_ID } from './http/api';
import { writeResponse } from './http/response';
import type { Services } from './http/route';
import { serveRoute } from './http/serve-route';
import { createTenantLimits, type RequestLimits } from './http/tenant-limits';
import { oidcRouter, type OidcSettings } from './oidc';
import { pages } from './pages';
import { probes, type WhyNotReady } from './probes';
import { publicCatalog } from './public-catalog';
import { mountSvixApi, svixApi } from './svix/api';
import { SEND_PATH } from './svix/resources/sending';
import { v1Api } from './v1/api';

export interface ApiOptions {
  services: Omit<Services, 'admit' | 'tenantIdOf'>;
  limits: RequestLimits;
  oidc: OidcSettings | null;
  adminKey: string;
  frameAncestors: string[];
  whyNotReady: WhyNotReady;
  log: Logger;
}

const PUBLISH_PATH = '/v1/events';
/** Svix's call to publish, where the application's name needs no decoding. */
const SEND_URL = /^\/api\/v1\/app\/([\w.-]+)\/msg\/?(?:\?|$)/;
const POLL_PATH = '/v1/webhook-endpoints/{id}/poll';
const POLL_URL = /^\/v1\/webhook-endpoints\/([\w:-]+)\/poll$/;

export function createApi(options: ApiOptions): RequestListener {
  const { limits, oidc, adminKey, frameAncestors, whyNotReady, log } = options;
  const services = {
    ...options.services,
    admit: createTenantLimits(limits),
    tenantIdOf: createTenantIdOf(options.services.store),
  };
  const authenticate = createAuthenticate(services.store, adminKey);
  const [v1, svix] = [v1Api(authenticate), svixApi(authenticate)];
  const basePath = services.site.publicUrl ? new URL(services.site.publicUrl).pathname.replace(/\/$/, '') : '';

  const app = express().disable('x-powered-by').set('query parser', false);
  for (const [path, probe] of probes(whyNotReady)) app.get(path, (_request, response) => probe(response));
  let description: string | undefined;
  app.get('/openapi.json', (_request, response) => {
    const { describeApi } = require('./v1/openapi') as typeof import('./v1/openapi');
    description ??= JSON.stringify({ ...describeApi(), ...(basePath && { servers: [{ url: basePath }] }) });
    writeResponse(response, 200, description);
  });
  app.use(mountApi(v1, services, log));
  app.use(mountSvixApi(svix, services, whyNotReady, log));
  app.get('/catalog.json', publicCatalog(services));
  app.get('/auth/methods', (_request, response) => writeResponse(response, 200, JSON.stringify({ oidc: !!oidc })));
  if (oidc) app.use(oidcRouter(oidc, services, log));
  app.use(pages({ frameAncestors, basePath }));
  // Pages use the public path, which arrives whole when no proxy strips it, as on the server's own port.
  app.use((request, response, next) => {
    const isPrefixed = basePath && request.url === request.originalUrl && `${request.path}/`.startsWith(`${basePath}/`);
    if (!isPrefixed) return next();
    request.url = request.url.slice(basePath.length).replace(/^\/?/, '/');
    app(request, response);
  });
  app.use(nothingAt);
  app.use(((error, _request, response, _next) => fail(v1, log, response, error)) satisfies express.ErrorRequestHandler);

  const servePost = (api: Api, path: string) =>
    serveRoute(
      api,
      api.routes.find((route) => route.method === 'POST' && route.path === path)!,
      services,
    );
  const [publish, poll, send] = [servePost(v1, PUBLISH_PATH), servePost(v1, POLL_PATH), servePost(svix, SEND_PATH)];

  return (request, response) => {
    const given = request.headers['x-request-id'];
    response.setHeader(REQUEST_ID, typeof given === 'string' && /^[\w.:-]{1,128}$/.test(given) ? given : randomUUID());
    if (request.method !== 'POST') return void app(request, response);
    // The calls that come thousands of times a second skip Express's router, which would cost more than they do.
    if (request.url === PUBLISH_PATH)
      return void publish(request, response, {}).catch((error) => fail(v1, log, response, error));
    const id = POLL_URL.exec(request.url!)?.[1];
    if (id !== undefined) return void poll(request, response, { id }).catch((error) => fail(v1, log, response, error));
    const app_id = SEND_URL.exec(request.url!)?.[1];
    if (app_id === undefined) return void app(request, response);
    send(request, response, { app_id }).catch((error) => fail(svix, log, response, error));
  };
}
