import { z } from 'zod';
import type { Caller } from '../../domain/caller';
import { timeOfId } from '../../domain/ids';
import { time } from '../../domain/input';
import { invalid } from '../../domain/problem';
import { formatTime } from '../../domain/time';
import { workflowIdOf } from '../../domain/workflow-id';
import { endpointFor, owned } from '../../operations/access';
import { cancelRecovery, startRecovery } from '../../operations/recoveries';
import { countRecoverable, findRecovery, listRecoveries, type Recovery } from '../../store/recoveries';
import type { Store } from '../../store/store';
import { Prepared } from '../answer';
import { timestamp } from '../fields';
import { listed, listOf, pageQuery, pageRequest } from '../paging';
import { route, TENANT_ACCESS } from '../route';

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

const recoveryFor = async (store: Store, caller: Caller, id: string) =>
  owned(caller, 'recovery', id, await findRecovery(store.db, id));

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
    answer: recoverySchema,
    otherAnswers: {
      200: { description: 'The count, for a dry run.', mediaType: 'application/json', schema: countSchema },
    },
    problems: ['endpoint_not_active'],
    async handle({ caller, params, body }, { store }) {
      const { endpoint } = await endpointFor(store, caller, params.id);
      const { since } = body;
      if ((body.until ?? since) < since) throw invalid('until', 'must not be before since');
      const until = Math.min(body.until ?? Infinity, Date.now());
      const range = { endpoint_id: endpoint.id, since, until, scopes: JSON.stringify(caller.scopes) };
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
    answer: listOf(recoverySchema),
    async handle({ caller, params, query }, { store }) {
      await endpointFor(store, caller, params.id);
      return listed(await listRecoveries(store.db, params.id, pageRequest(query)), recoveryView);
    },
  }),
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/recoveries/{id}',
    name: 'getRecovery',
    summary: "Get a recovery's progress",
    answer: recoverySchema,
    handle: async ({ caller, params }, { store }) => recoveryView(await recoveryFor(store, caller, params.id)),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'DELETE',
    path: '/v1/recoveries/{id}',
    name: 'cancelRecovery',
    summary: 'Cancel a recovery',
    description: 'The replays that it has made go on.',
    answer: recoverySchema,
    async handle({ caller, params }, { store }) {
      const seen = await recoveryFor(store, caller, params.id);
      return recoveryView((await cancelRecovery(store, seen.id)) ?? seen);
    },
  }),
];
