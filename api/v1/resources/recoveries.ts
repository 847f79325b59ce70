import { z } from 'zod';
import type { Principal } from '../../../core/domain/principal';
import { timeOfId } from '../../../core/domain/ids';
import { time } from '../../../core/domain/input';
import { invalid } from '../../../core/domain/problem';
import { formatTime } from '../../../core/domain/time';
import { workflowIdOf } from '../../../core/domain/workflow-id';
import { endpointFor, owned } from '../../../core/operations/accounts/access';
import { cancelRecovery, startRecovery } from '../../../core/operations/delivery/recoveries';
import {
  countRecoverable,
  findRecovery,
  listRecoveries,
  type Recovery,
} from '../../../core/store/queries/deliveries/recoveries';
import type { Store } from '../../../core/store/store';
import { Prepared } from '../../http/response';
import { timestamp } from '../fields';
import { listed, listOf, pageQuery, pageRequest } from '../paging';
import { route, TENANT_ACCESS } from '../../http/route';

const recoverySchema = z
  .object({
    id: z.string(),
    tenant_id: z.string(),
    endpoint_id: z.string(),
    status: z.enum(['running', 'completed', 'cancelled']),
    since: timestamp,
    until: timestamp,
    include_pending: z.boolean(),
    total: z.int().meta({ description: 'The events to replay, as counted at the start.' }),
    replayed: z.int(),
    retried: z.int().meta({ description: 'Pending deliveries that were retried now.' }),
    workflow_id: z.string(),
    created_at: timestamp,
    ended_at: timestamp.nullable(),
  })
  .meta({ id: 'Recovery' });

const countSchema = z
  .object({ total: z.int(), pending: z.int().meta({ description: 'What `include_pending` would retry.' }) })
  .meta({ id: 'RecoveryCount' });

function recoveryView(recovery: Recovery): z.input<typeof recoverySchema> {
  const { id, tenant_id, endpoint_id, status, total, replayed, retried } = recovery;
  return {
    id,
    tenant_id,
    endpoint_id,
    status,
    since: formatTime(recovery.since),
    until: formatTime(recovery.until),
    include_pending: recovery.include_pending === 1,
    total,
    replayed,
    retried,
    workflow_id: workflowIdOf('recovery', id),
    created_at: formatTime(timeOfId(id)),
    ended_at: formatTime(recovery.ended_at),
  };
}

const recoveryFor = async (store: Store, principal: Principal, id: string) =>
  owned(principal, 'recovery', id, await findRecovery(store.db, id));

export const recoveryRoutes = [
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/webhook-endpoints/{id}/recoveries',
    name: 'startRecovery',
    summary: 'Replay what an endpoint has missed',
    description:
      'Replays, once each, the events whose deliveries to it were made in this time and all ended undelivered.',
    body: z
      .strictObject({
        since: time,
        until: time.nullish(),
        dry_run: z.boolean().nullish(),
        include_pending: z.boolean().nullish(),
      })
      .meta({ example: { since: '2027-01-31T09:30:00Z' } }),
    status: 202,
    response: recoverySchema,
    otherResponses: {
      200: { description: 'The count, for a dry run.', mediaType: 'application/json', schema: countSchema },
    },
    problems: ['endpoint_not_active'],
    async handle({ principal, params, body }, { store }) {
      const { endpoint } = await endpointFor(store, principal, params.id);
      const { since } = body;
      if ((body.until ?? since) < since) throw invalid('until', 'must not be before since');
      const until = Math.min(body.until ?? Infinity, Date.now());
      const range = { endpoint_id: endpoint.id, since, until, scopes: JSON.stringify(principal.scopes) };
      if (body.dry_run) return new Prepared(JSON.stringify(await countRecoverable(store.db, range)), { status: 200 });
      return recoveryView(await startRecovery(store, endpoint, range, body.include_pending ?? false));
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/webhook-endpoints/{id}/recoveries',
    name: 'listRecoveries',
    summary: "List an endpoint's recoveries",
    query: pageQuery,
    response: listOf(recoverySchema),
    async handle({ principal, params, query }, { store }) {
      await endpointFor(store, principal, params.id);
      return listed(await listRecoveries(store.db, params.id, pageRequest(query)), recoveryView);
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/recoveries/{id}',
    name: 'getRecovery',
    summary: "Get a recovery's progress",
    response: recoverySchema,
    handle: async ({ principal, params }, { store }) => recoveryView(await recoveryFor(store, principal, params.id)),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'DELETE',
    path: '/v1/recoveries/{id}',
    name: 'cancelRecovery',
    summary: 'Cancel a recovery',
    description: 'The replays that it has made go on.',
    response: recoverySchema,
    async handle({ principal, params }, { store }) {
      const seen = await recoveryFor(store, principal, params.id);
      return recoveryView((await cancelRecovery(store, seen.id)) ?? seen);
    },
  }),
];
