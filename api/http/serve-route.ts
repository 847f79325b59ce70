import type { IncomingMessage, ServerResponse } from 'node:http';
import { z } from 'zod';
import { type Principal, forbidden, tenantNamedBy } from '../../core/domain/principal';
import { identifier, parseInput } from '../../core/domain/input';
import { Problem } from '../../core/domain/problem';
import { tenantFor } from '../../core/operations/accounts/access';
import { Prepared, writeAnswer } from './response';
import { bodyReader, readBearerKey, readQuery } from './read-request';
import type { Route, Services } from './route';

const MAX_BODY_BYTES = 256 * 1024;
const NO_BODY = z.strictObject({});

const tenantParameter = identifier
  .optional()
  .meta({ description: 'Keeps the call to this tenant.', example: 'default' });

export function queryOf({ query = z.strictObject({}), byTenant }: Route): z.ZodObject {
  return byTenant ? query.extend({ tenant_id: tenantParameter }) : query;
}

function authorize(route: Route, principal: Principal): void {
  if (!route.roles.includes(principal.role)) {
    throw forbidden(
      `This call needs a key with the role ${route.roles.join(' or ')}, and this one's is ${principal.role}.`,
    );
  }
  if (principal.read_only && (route.method !== 'GET' || route.revealsSecret))
    throw forbidden('This link is read-only.');
}

/** Gives the function that serves one route: who calls, may they, is the input sound, and then the handler. */
export function serveRoute(route: Route, services: Services, authenticate: (key: string) => Promise<Principal>) {
  const querySchema = queryOf(route);
  const readBody = route.method === 'GET' ? null : bodyReader(route.maxBodyBytes ?? MAX_BODY_BYTES);

  return async (request: IncomingMessage, response: ServerResponse, params: Record<string, unknown>): Promise<void> => {
    let principal = await authenticate(readBearerKey(request));
    authorize(route, principal);
    if (Object.values(params).some((value) => String(value).includes('\0')))
      throw new Problem('not_found', 'No id holds a NUL.');
    const query = parseInput(querySchema, readQuery(request.url!));
    const named = query.tenant_id as string | undefined;
    if (named) {
      const tenant_id =
        route.byTenant === true ? await tenantFor(services.store, principal, named) : tenantNamedBy(principal, named);
      principal = { ...principal, tenant_id };
    }
    const { value, dataTexts } = (await readBody?.(request, response)) ?? { value: {}, dataTexts: [] };
    const body = parseInput(route.body ?? NO_BODY, value);

    const answer = await route.handle(
      { principal, params, query, body, dataTexts, headers: request.headers },
      services,
    );
    const status = route.status ?? 200;
    if (answer instanceof Prepared)
      writeAnswer(response, answer.options.status ?? status, answer.text, answer.options.mediaType);
    else if (route.answer) writeAnswer(response, status, JSON.stringify(answer));
    else response.writeHead(204).end();
  };
}
