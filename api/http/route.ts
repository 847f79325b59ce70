import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { z } from 'zod';
import { type Action, ACTION_ROLES } from '../../core/domain/actions';
import type { Role } from '../../core/domain/actor';
import type { Principal } from '../../core/domain/principal';
import type { ProblemCode } from '../../core/domain/problem';
import type { TenantIdOf } from '../../core/operations/accounts/tenant-names';
import type { Poller } from '../../core/operations/polling/poller';
import type { Nudge } from '../../core/operations/ports';
import type { Publish } from '../../core/operations/publishing/publish';
import type { AddressGuard } from '../../core/destinations/network/address-guard';
import type { Destination } from '../../core/destinations/destination';
import type { Store } from '../../core/store/store';
import type { Prepared } from './response';
import type { Admission, Admit } from './tenant-limits';

/** What the handlers work with. Each takes the few that it needs. */
export interface Services {
  store: Store;
  publish: Publish;
  guard: AddressGuard;
  destination: Destination;
  poller: Poller;
  nudge: Nudge;
  admit: Admit;
  tenantIdOf: TenantIdOf;
  site: { defaultPolicy: string; publicUrl: string | null; temporalUiUrl: string | null; namespace: string };
}

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

export interface Request<Path = string, Query = unknown, Body = unknown> {
  /** On a route that is `byTenant`, a `tenant_id` in the query has already kept it to that tenant. */
  principal: Principal;
  params: Record<ParamsOf<Path>, string>;
  query: Query;
  body: Body;
  /** The exact text of `data`, or of each `events[n].data`. */
  dataTexts: string[];
  headers: IncomingHttpHeaders;
  /** For a route that `isPoll`: runs a piece of its work in the tenant's turn. */
  inTurn: Admission['inTurn'];
  /** Gives a signal that aborts when the caller has gone. */
  closed(): AbortSignal;
}

/** One row of the route table: all that is needed to guard, check, serve and describe a call. */
export interface Route<
  Path extends string = string,
  Query extends z.ZodObject = z.ZodObject,
  Body extends z.ZodType = z.ZodType,
  Response extends z.ZodType = z.ZodType,
> {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: Path;
  name: string;
  summary: string;
  description?: string;
  roles: readonly Role[];
  /** What it writes to the audit log. Every route that changes something or reveals a secret has one. */
  action?: Action;
  /** It takes `tenant_id` in the query. With `unchecked`, the handler itself finds out whether that tenant exists. */
  byTenant?: true | 'unchecked';
  /** It gives `Idempotency-Key` a meaning of its own, so the shared handling leaves the header alone. */
  ownIdempotency?: true;
  /** It mostly waits for another server, so it begins in the tenant's turn but does not keep the turn while it waits. */
  waitsOutside?: true;
  /** It counts against the tenant's limit on polls, and takes a turn only while it has work to do. */
  isPoll?: true;
  /** Signs in a request that has a credential for this route alone. Gives nothing for any other request. */
  signIn?(
    request: IncomingMessage,
    params: Record<string, unknown>,
    services: Services,
  ): Promise<Principal> | undefined;
  query?: Query;
  headers?: z.ZodObject;
  body?: Body;
  maxBodyBytes?: number;
  /** 200 unless given; 204 when there is no `response`. */
  status?: 201 | 202;
  response?: Response;
  /** Further responses, for the description: those that the handler gives as `Prepared`. */
  otherResponses?: Record<number, { description: string; mediaType: string; schema: z.ZodType }>;
  /** Beyond those that any call can meet. */
  problems?: ProblemCode[];
  handle(
    request: Request<Path, z.output<Query>, z.output<Body>>,
    services: Services,
  ): Promise<z.input<Response> | Prepared | (z.ZodType extends Response ? void : never)>;
}

/** Without `roles`, those who may do the `action` may call it. A viewer may read all that an admin may, but no secret. */
export function route<
  Path extends string,
  Query extends z.ZodObject,
  Body extends z.ZodType,
  Response extends z.ZodType,
>(
  definition: Omit<Route<Path, Query, Body, Response>, 'roles'> & ({ roles: readonly Role[] } | { action: Action }),
): Route {
  const { method, action, roles = ACTION_ROLES[action!] } = definition as Partial<Route>;
  const isForViewers = method === 'GET' && !action && roles.includes('admin');
  return { ...definition, roles: isForViewers ? [...roles, 'viewer'] : roles } as unknown as Route;
}

export const takesIdempotencyKey = ({ method, ownIdempotency }: Route) => method === 'POST' && !ownIdempotency;

export const ADMIN = ['admin'] as const;
export const ADMIN_OR_TENANT = ['admin', 'tenant'] as const;

/** A call about a tenant's own things, which that tenant's keys may make too. */
export const TENANT_ACCESS = { roles: ADMIN_OR_TENANT, byTenant: true } as const;
