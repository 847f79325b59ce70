import type { IncomingMessage, ServerResponse } from 'node:http';
import { setImmediate as nextLoop, setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { JsonBody } from '../../core/domain/event/json-body';
import { parseInput } from '../../core/domain/input';
import { type Principal, requireRole, requireWritable, tenantNamedBy } from '../../core/domain/principal';
import { Problem } from '../../core/domain/problem';
import { tenantId } from '../../core/domain/tenant-id';
import { tenantFor } from '../../core/operations/accounts/access';
import { once } from '../../core/operations/idempotency';
import { type Store, storeForRequest } from '../../core/store/store';
import { measureRequest } from './process-metrics';
import { bodyReader, readIdempotencyKey, readQuery } from './read-request';
import { Prepared, writeResponse } from './response';
import { type Route, type Services, takesIdempotencyKey } from './route';
import { stringifyExactJson } from '../../core/domain/json/exact-json';

export const MAX_BODY_BYTES = 256 * 1024;
/** A route that waits for another server gives up its tenant's turn after this long. */
const WAIT_IN_TURN_MS = 25;
const NO_BODY = z.strictObject({});

const tenantParameter = tenantId.optional().meta({ description: 'Keeps the call to this tenant.', example: 'default' });

export function queryOf({ query = z.strictObject({}), byTenant }: Route): z.ZodObject {
  return byTenant ? query.extend({ tenant_id: tenantParameter }) : query;
}

interface Rendered {
  status: number;
  /** Null when there is no body. */
  text: string | null;
  mediaType?: string | undefined;
}

function render(route: Route, result: unknown): Rendered {
  const status = route.status ?? 200;
  if (result instanceof Prepared)
    return { status: result.options.status ?? status, text: result.text, mediaType: result.options.mediaType };
  return route.response ? { status, text: stringifyExactJson(result) } : { status: route.status ?? 204, text: null };
}

function send(response: ServerResponse, { status, text, mediaType }: Rendered): void {
  if (text === null) response.writeHead(status).end();
  else writeResponse(response, status, text, mediaType);
}

function closeSignalOf(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  if (response.closed) controller.abort();
  else response.once('close', () => response.writableEnded || controller.abort());
  return controller.signal;
}

/** How an API reads a request, where it differs from the others. */
export interface RequestRules {
  /** Throws a Problem if the request has no valid credentials. */
  signIn(request: IncomingMessage): Promise<Principal>;
  readQuery?(url: string): Record<string, string>;
  parseBody?(text: string): JsonBody;
  /** A repeated `Idempotency-Key` gives the first response even if the query or the body has changed. */
  repeatsMayDiffer?: true;
}

/** Gives the function that serves one route: it signs in, checks limits, role and input, and runs the handler. */
export function serveRoute(api: RequestRules, route: Route, shared: Services) {
  const querySchema = queryOf(route);
  const readBody = route.method === 'GET' ? null : bodyReader(route.maxBodyBytes ?? MAX_BODY_BYTES, api.parseBody);

  async function keptTo(named: string | undefined, principal: Principal, store: Store): Promise<Principal> {
    if (!named) return principal;
    const tenant_id =
      route.byTenant === true ? await tenantFor(store, principal, named) : tenantNamedBy(principal, named);
    return { ...principal, tenant_id };
  }

  /** Checks the caller's role, and reads the query and the body. */
  async function readInput(response: ServerResponse, params: object, signedIn: Principal, store: Store) {
    const request = response.req;
    requireRole(signedIn, route.roles);
    if (route.method !== 'GET' || route.action) requireWritable(signedIn);
    if (Object.values(params).some((value) => String(value).includes('\0')))
      throw new Problem('not_found', 'No id holds a NUL.');
    const query = parseInput(querySchema, (api.readQuery ?? readQuery)(request.url!));
    const principal = await keptTo(query.tenant_id as string | undefined, signedIn, store);
    const { value, dataTexts } = (await readBody?.(request, response)) ?? { value: {}, dataTexts: [] };
    return { principal, query, body: parseInput(route.body ?? NO_BODY, value), dataTexts };
  }

  return async (request: IncomingMessage, response: ServerResponse, params: Record<string, unknown>): Promise<void> => {
    measureRequest(route, response);
    const signedIn = await (route.signIn?.(request, params, shared) ?? api.signIn(request));
    const services = { ...shared, store: storeForRequest(shared.store, signedIn.tenant_id) };
    const admission = services.admit(signedIn, response, route.isPoll);
    // A refusal takes a turn too, so that a flood of bad requests is slowed like any other.
    const refuseInTurn = (error: unknown) => admission.inTurn(nextLoop).then(() => Promise.reject(error));
    const { principal, query, body, dataTexts } = await readInput(response, params, signedIn, services.store).catch(
      refuseInTurn,
    );

    const input = {
      params,
      query,
      body,
      dataTexts,
      headers: request.headers,
      inTurn: admission.inTurn,
      closed: () => closeSignalOf(response),
    };
    const handle = async (actor: Principal) =>
      render(route, await route.handle({ principal: actor, ...input }, services));
    const key = takesIdempotencyKey(route) && readIdempotencyKey(request);

    async function respond(): Promise<Rendered> {
      if (!key) return handle(principal);
      const keyed = {
        key,
        call: JSON.stringify([route.path, params]),
        input: api.repeatsMayDiffer ? '' : stringifyExactJson([query, body]),
      };
      const outcome = await once(services.store, principal, keyed, handle);
      if (outcome.isRepeat) response.setHeader('Idempotent-Replayed', 'true');
      return outcome.response;
    }

    async function respondAndSend(): Promise<void> {
      const rendered = await respond();
      admission.sending(rendered.text?.length ?? 0);
      send(response, rendered);
    }
    if (route.isPoll) return respondAndSend().catch(refuseInTurn);
    if (!route.waitsOutside) return admission.inTurn(respondAndSend, route.action ? 'change' : 'read');
    let sending: Promise<void> | undefined;
    await admission.inTurn(() => Promise.race([(sending = respondAndSend()), sleep(WAIT_IN_TURN_MS)]));
    return sending;
  };
}
