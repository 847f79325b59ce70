import { z } from 'zod';
import type { Actor } from '../../../core/domain/actor';
import { tag } from '../../../core/domain/event/tags';
import { time } from '../../../core/domain/input';
import { invalid } from '../../../core/domain/problem';
import { RECOVERY_STATUSES, SELECTIONS } from '../../../core/domain/recovery/recovery';
import { tenantId } from '../../../core/domain/tenant-id';
import { endpointFor } from '../../../core/operations/accounts/access';
import { cancelRecovery, recoveryFor } from '../../../core/operations/recovery/cancel';
import { previewRecovery, startRecovery } from '../../../core/operations/recovery/start';
import { listRecoveries } from '../../../core/store/queries/recoveries/recoveries';
import type { Store } from '../../../core/store/store';
import { Prepared } from '../../http/response';
import { route, type Route, TENANT_ACCESS } from '../../http/route';
import { soughtId, typePatterns } from '../fields';
import { listed, listOf, pageQuery, pageRequest } from '../paging';
import { countSchema, countView, recoverySchema, recoveryView } from './recovery-view';

const option = (description: string) => z.boolean().nullish().meta({ description });

const recoveryRequest = z
  .strictObject({
    since: time,
    until: time.nullish(),
    tenant_id: tenantId.nullish(),
    endpoint_id: soughtId.nullish(),
    event_types: typePatterns.nullish(),
    tag: tag.nullish(),
    select: z.enum(SELECTIONS).nullish().meta({
      description:
        '`missed`, the default: events whose deliveries to an endpoint all ended undelivered. `all`: every event that had a delivery. `never_sent`: events that match an endpoint now and had no delivery to it.',
    }),
    include_pending: option('Also bring forward the deliveries that wait to retry.'),
    resume: option('First resume the endpoints that a rule disabled in the period.'),
    dry_run: option('Only count.'),
  })
  .meta({ example: { since: '2027-01-31T09:30:00Z' } });

const STARTING = {
  ...TENANT_ACCESS,
  method: 'POST',
  action: 'recovery.started',
  body: recoveryRequest,
  status: 202,
  response: recoverySchema,
  otherResponses: {
    200: { description: 'The count, for a dry run.', mediaType: 'application/json', schema: countSchema },
  },
  problems: ['endpoint_not_active', 'endpoint_quota_exceeded', 'too_many_recoveries', 'tenant_not_found'],
} satisfies Partial<Route>;

async function start(store: Store, actor: Actor, { dry_run, ...request }: z.output<typeof recoveryRequest>) {
  if (!dry_run) return recoveryView(await startRecovery(store, actor, request));
  return new Prepared(JSON.stringify(countView(await previewRecovery(store, actor, request))), { status: 200 });
}

const listQuery = pageQuery.extend({ status: z.enum(RECOVERY_STATUSES).optional(), tag: tag.optional() });

async function list(store: Store, { tenant_id }: Actor, query: z.output<typeof listQuery> & { endpoint_id?: string }) {
  return listed(await listRecoveries(store.db, { ...query, tenant_id }, pageRequest(query)), recoveryView);
}

export const recoveryRoutes = [
  route({
    ...STARTING,
    path: '/v1/recoveries',
    name: 'createRecovery',
    summary: 'Send what was missed to one endpoint, a tenant or everyone',
    description:
      'Covers every endpoint that the key may see, unless `tenant_id` or `endpoint_id` narrows it. Those that are not active are skipped, and counted.',
    handle: ({ principal, body }, { store }) => start(store, principal, body),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/recoveries',
    name: 'listAllRecoveries',
    summary: 'List recoveries',
    query: listQuery.extend({ endpoint_id: soughtId.optional() }),
    response: listOf(recoverySchema),
    handle: ({ principal, query }, { store }) => list(store, principal, query),
  }),
  route({
    ...STARTING,
    path: '/v1/webhook-endpoints/{id}/recoveries',
    name: 'startRecovery',
    summary: 'Send an endpoint what it has missed',
    description: 'The same as `POST /v1/recoveries` with this `endpoint_id`.',
    async handle({ principal, params, body }, { store }) {
      if ((body.endpoint_id ?? params.id) !== params.id)
        throw invalid('endpoint_id', 'differs from the id in the path');
      return start(store, principal, { ...body, endpoint_id: params.id });
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/webhook-endpoints/{id}/recoveries',
    name: 'listRecoveries',
    summary: "List an endpoint's recoveries",
    description: 'Those that were started for this endpoint alone.',
    query: listQuery,
    response: listOf(recoverySchema),
    async handle({ principal, params, query }, { store }) {
      await endpointFor(store, principal, params.id);
      return list(store, principal, { ...query, endpoint_id: params.id });
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/recoveries/{id}',
    name: 'getRecovery',
    summary: 'Get what a recovery has sent, and what has arrived',
    response: recoverySchema,
    handle: async ({ principal, params }, { store }) => recoveryView(await recoveryFor(store, principal, params.id)),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'DELETE',
    path: '/v1/recoveries/{id}',
    name: 'cancelRecovery',
    summary: 'Cancel a recovery',
    description: 'The deliveries that it has made go on.',
    action: 'recovery.cancelled',
    response: recoverySchema,
    handle: async ({ principal, params }, { store }) => recoveryView(await cancelRecovery(store, principal, params.id)),
  }),
];
