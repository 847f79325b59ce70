import express from 'express';
import type { Logger } from 'pino';
import { parseJsonBody } from '../../core/domain/event/json-body';
import { Problem } from '../../core/domain/problem';
import type { Authenticate } from '../../core/operations/accounts/authenticate';
import { type Api, fail, mountApi } from '../http/api';
import { readBearerKey, readQuery } from '../http/read-request';
import type { Services } from '../http/route';
import type { WhyNotReady } from '../probes';
import { writeSvixError } from './errors';
import { NOT_OFFERED, notOffered } from './not-offered';
import { routes } from './routes';

const PREFIX = '/api/v1';

/** SDKs write a list as `event_types=a,b`, as `event_types=a&event_types=b`, or with `[]` or an index after the name. */
function readSvixQuery(url: string): Record<string, string> {
  if (!url.includes('event_types')) return readQuery(url);
  const pairs = [...new URLSearchParams(url.slice(url.indexOf('?') + 1))];
  const isType = ([name]: [string, string]) => /^event_types(\[\d*\])?$/.test(name);
  const types = pairs.filter(isType).map(([, value]) => value);
  return readQuery(
    `?${new URLSearchParams([...pairs.filter((pair) => !isType(pair)), ['event_types', types.join(',')]])}`,
  );
}

/** Svix's API, with Hookline's keys as its tokens. */
export function svixApi(authenticate: Authenticate): Api {
  return {
    prefix: PREFIX,
    routes,
    signIn: (request) => authenticate(readBearerKey(request)),
    writeError: writeSvixError,
    readQuery: readSvixQuery,
    parseBody: (text) => parseJsonBody(text, ['payload', 'data']),
    repeatsMayDiffer: true,
  };
}

/** The routes, with the health checks, which need no key, and the refusals of what Hookline does not offer. */
export function mountSvixApi(api: Api, services: Services, whyNotReady: WhyNotReady, log: Logger): express.Router {
  const router = express.Router();
  router.get(`${PREFIX}/health/ping`, (_request, response) => void response.writeHead(204).end());
  router.get(`${PREFIX}/health`, async (_request, response) => {
    const why = await whyNotReady();
    if (why) throw new Problem('unavailable', why);
    response.writeHead(204).end();
  });

  for (const [feature, paths] of Object.entries(NOT_OFFERED)) {
    router.use(
      paths.map((path) => PREFIX + path),
      async (request, _response, next) => {
        // A message may have an `eventId` that is also the name of such a call.
        if (request.method === 'GET' && /\/msg\/[^/]+$/.test(request.baseUrl)) return next();
        await api.signIn(request);
        throw notOffered(feature, `${request.method} ${request.originalUrl.split('?')[0]}`);
      },
    );
  }
  router.use('/ingest/api/v1', (request) => {
    throw notOffered('Svix Ingest', `${request.method} ${request.originalUrl.split('?')[0]}`);
  });
  const onError: express.ErrorRequestHandler = (error, _request, response, _next) => fail(api, log, response, error);
  return router.use(mountApi(api, services, log), onError);
}
