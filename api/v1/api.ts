import type { Authenticate } from '../../core/operations/accounts/authenticate';
import type { Api } from '../http/api';
import { readBearerKey } from '../http/read-request';
import { writeProblem } from '../http/problem-document';
import { routes } from './routes';

/** Hookline's own API: keys as bearer tokens, and errors as problem documents. */
export function v1Api(authenticate: Authenticate): Api {
  return {
    prefix: '/v1',
    routes,
    aliasesOf: (path) => [path.replace('/webhook-endpoints', '/webhook_endpoints')],
    signIn: (request) => authenticate(readBearerKey(request)),
    writeError: writeProblem,
  };
}
