// A background task is a recovery.
import { z } from 'zod';
import { DAY } from '../../../core/domain/duration';
import { timeOfId } from '../../../core/domain/ids';
import { time } from '../../../core/domain/input';
import { invalid, notFound } from '../../../core/domain/problem';
import { type Recovery, type Selection, SELECTIONS } from '../../../core/domain/recovery/recovery';
import { formatTime } from '../../../core/domain/time';
import { svixName } from '../../../core/domain/uid';
import { recoveryFor } from '../../../core/operations/recovery/cancel';
import { type RecoveryRequest, startRecovery } from '../../../core/operations/recovery/start';
import { sliceRecoveries } from '../../../core/store/queries/slices/configuration';
import { ADMIN_OR_TENANT, type Request, route, type Services } from '../../http/route';
import { channel, distinct, json } from '../fields';
import { ENDPOINT, endpointIn, orUndefined } from '../finders';
import { listed, orderedPageQuery } from '../paging';
import { CLOCK_SLACK_MS } from './destinations';
import { eventTagsOf, messageTag } from './message-out';

const RECOVERABLE_FOR_MS = 14 * DAY;

const TASKS: Record<Selection, string> = {
  missed: 'endpoint.recover',
  never_sent: 'endpoint.replay',
  all: 'endpoint.bulk-replay',
};
const STATUSES = { running: 'running', finished: 'completed', failed: 'cancelled' } as const;

const taskIdOf = ({ id }: Recovery) => id.replace(/^rec_/, 'qtask_');
const recoveryIdOf = (taskId: string) => taskId.replace(/^qtask_/, 'rec_');

const taskFields = (recovery: Recovery) => ({
  id: taskIdOf(recovery),
  status: Object.entries(STATUSES).find(([, status]) => status === recovery.status)![0],
  task: TASKS[recovery.select],
  updatedAt: formatTime(recovery.ended_at ?? timeOfId(recovery.id)),
});

const taskOut = (recovery: Recovery) => ({ ...taskFields(recovery), data: { messagesSent: recovery.replayed } });

const period = z.object({ since: time, until: time.nullish() });

async function start(request: Request<typeof ENDPOINT>, services: Services, asked: RecoveryRequest) {
  const { actor, id } = await endpointIn(request, services);
  return taskFields(await startRecovery(services.store, actor, { ...asked, endpoint_id: id }));
}

const STARTING = { method: 'POST', action: 'recovery.started', status: 202 } as const;

export const taskRoutes = [
  route({
    ...STARTING,
    path: `${ENDPOINT}/recover`,
    name: 'v1.endpoint.recover',
    summary: 'Send an endpoint its failed messages again',
    body: period,
    async handle(request, services) {
      if (request.body.since < services.store.clock.now() - RECOVERABLE_FOR_MS - CLOCK_SLACK_MS)
        throw invalid('since', 'must be within the last 14 days; POST /v1/recoveries goes further back');
      return json(await start(request, services, { ...request.body, select: 'missed' }));
    },
  }),
  route({
    ...STARTING,
    path: `${ENDPOINT}/replay-missing`,
    name: 'v1.endpoint.replay-missing',
    summary: 'Send an endpoint the messages that it was never sent',
    body: period,
    handle: async (request, services) =>
      json(await start(request, services, { ...request.body, select: 'never_sent' })),
  }),
  route({
    ...STARTING,
    path: `${ENDPOINT}/bulk-replay`,
    name: 'v1.endpoint.bulk-replay',
    summary: 'Send an endpoint its messages again',
    body: period.extend({
      eventTypes: distinct(svixName(), 500).nullish(),
      channel: channel.nullish(),
      tag: messageTag.nullish(),
      status: z.literal(2, 'is not offered in a replay, but for 2 (failed)').nullish(),
      statusCodeClass: z.null('is not offered in a replay').optional(),
    }),
    async handle(request, services) {
      const { since, until, eventTypes, status, ...body } = request.body;
      const [tag, another] = eventTagsOf(body.channel ? [body.channel] : null, body.tag ? [body.tag] : null);
      if (another) throw invalid('tag', 'is not offered in a replay together with channel');
      const select = status ? 'missed' : 'all';
      const task = await start(request, services, { since, until, event_types: eventTypes, tag, select });
      return json({ ...task, task: TASKS.all });
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/background-task',
    name: 'v1.background-task.list',
    summary: 'List background tasks',
    roles: ADMIN_OR_TENANT,
    query: orderedPageQuery.extend({
      status: z.enum(['running', 'finished', 'failed']).optional(),
      task: svixName().optional(),
    }),
    handle({ principal, query }, { store }) {
      const select = query.task && (SELECTIONS.find((it) => TASKS[it] === query.task) ?? query.task);
      const filter = { tenantId: principal.tenant_id, status: query.status && STATUSES[query.status], select };
      return listed<Recovery>(query, {
        order: 'descending',
        read: (slice) =>
          sliceRecoveries(store.db, filter, { ...slice, beyond: slice.beyond && recoveryIdOf(slice.beyond) }),
        keyOf: taskIdOf,
        show: (recoveries) => recoveries.map((recovery) => JSON.stringify(taskOut(recovery))),
      });
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/background-task/{task_id}',
    name: 'v1.background-task.get',
    summary: 'Get a background task',
    roles: ADMIN_OR_TENANT,
    async handle({ principal, params }, { store }) {
      const recovery = await orUndefined(recoveryFor(store, principal, recoveryIdOf(params.task_id)));
      if (!recovery) throw notFound('background task', params.task_id);
      return json(taskOut(recovery));
    },
  }),
];
