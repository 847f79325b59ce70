import { z } from 'zod';
import { mayReadSecretsOf } from '../../../core/domain/endpoint/rights';
import { urlOfVersion } from '../../../core/domain/endpoint/url-history';
import { maskPassword } from '../../../core/domain/endpoint/url-masks';
import { text } from '../../../core/domain/input';
import { notFound } from '../../../core/domain/problem';
import { formatTime } from '../../../core/domain/time';
import { withheldFrom } from '../../../core/operations/accounts/access';
import { eraseResponse } from '../../../core/operations/delivery/erase-response';
import { readQueues } from '../../../core/store/queries/endpoints/queues';
import {
  type AttemptFilter,
  type AttemptKey,
  findEventHeadsBySeq,
  type PlacedAttempt,
  sliceAttempts,
} from '../../../core/store/queries/slices/log';
import type { Store } from '../../../core/store/store';
import { Prepared, withRawMember } from '../../http/response';
import { ADMIN, ADMIN_OR_TENANT, type Request, route, type Services } from '../../http/route';
import { APP, type AppActor, endpointIn, endpointNamed, MESSAGE, messageIn } from '../finders';
import { badIterator, listed } from '../paging';
import { logFilterOf, logQuery, messageWriter } from './message-out';
import { statusFields, statusParameter } from './statuses';

const ATTEMPT = `${MESSAGE}/attempt/{attempt_id}` as const;

const attemptQuery = logQuery.extend({
  status: statusParameter.optional(),
  status_code_class: z.enum(['0', '100', '200', '300', '400', '500']).transform(Number).optional(),
  with_msg: z.stringbool('must be true or false').default(false),
});
type AttemptQuery = z.output<typeof attemptQuery>;

/** An attempt's id holds all of its key, the time first. */
const idOf = ({ started_at, delivery_id, claim }: AttemptKey) =>
  `atmpt_${started_at.toString(16).padStart(12, '0')}${delivery_id.slice('dlv_'.length)}${claim.toString(16)}`;

function keyIn(id: string): AttemptKey | undefined {
  const [, time, delivery, claim] = /^atmpt_([\da-f]{12})([\da-f]{32})([\da-f]{1,8})$/.exec(id) ?? [];
  return claim
    ? { started_at: parseInt(time!, 16), delivery_id: `dlv_${delivery}`, claim: parseInt(claim, 16) }
    : undefined;
}

type Showing = Pick<AttemptQuery, 'with_content' | 'with_msg' | 'channel' | 'tag'>;

async function attemptTexts(store: Store, actor: AppActor, attempts: PlacedAttempt[], query: Showing) {
  const deliveries = attempts.map(({ delivery }) => delivery);
  const [views, heads] = await Promise.all([
    readQueues(store, store.db, [...new Set(deliveries.map((row) => row.endpoint_id))]),
    findEventHeadsBySeq(
      store.db,
      actor.tenant_id,
      deliveries.map((row) => row.event_seq),
    ),
  ]);
  const isWithheld = await withheldFrom(store, actor, heads);
  const writeMessage = await messageWriter(store, actor, heads, { ...query, with_content: false });

  return attempts.flatMap((attempt) => {
    const { delivery } = attempt;
    const head = heads.find(({ seq }) => seq === delivery.event_seq);
    const [message] = head ? writeMessage(head) : [];
    if (!head || !message) return [];
    const endpoint = views.get(delivery.endpoint_id)?.endpoint;
    const mayReadUrl = endpoint && endpoint.status !== 'deleted' && mayReadSecretsOf(actor, endpoint);
    const url = mayReadUrl && urlOfVersion(endpoint.receiver, attempt.url_version);
    // A receiver's response may repeat what it was sent.
    const body = isWithheld(head) ? null : attempt.response_body;
    const response = attempt.response_status === null ? (body ?? attempt.error_message) : body;
    const fields = {
      id: idOf(attempt),
      msgId: delivery.event_id,
      endpointId: delivery.endpoint_id,
      url: url ? maskPassword(url) : attempt.url,
      response: query.with_content ? (response ?? '') : '{}',
      responseStatusCode: attempt.response_status ?? 0,
      responseDurationMs: attempt.duration_ms,
      ...statusFields(attempt.error_class === null ? 'arrived' : 'failed'),
      triggerType: (delivery.replay_of ?? delivery.recovery_id) ? 1 : 0,
      timestamp: formatTime(attempt.started_at),
    };
    return query.with_msg ? withRawMember(fields, 'msg', message) : JSON.stringify(fields);
  });
}

function list(store: Store, actor: AppActor, query: AttemptQuery, of: Pick<AttemptFilter, 'eventId' | 'endpointId'>) {
  const succeeded = query.status?.includes('arrived');
  // An attempt is logged when it ends, so none is pending or sending.
  const isImpossible = succeeded === false && !query.status!.includes('failed');
  const filter = {
    ...logFilterOf(actor, query),
    ...of,
    tenantId: actor.tenant_id,
    succeeded,
    statusClass: query.status_code_class,
  };
  return listed<PlacedAttempt>(query, {
    order: 'descending',
    async read(slice) {
      const beyond = slice.beyond === undefined ? undefined : keyIn(slice.beyond);
      if (slice.beyond !== undefined && !beyond) throw badIterator();
      return isImpossible ? [] : sliceAttempts(store.db, filter, { ...slice, beyond });
    },
    keyOf: idOf,
    show: (attempts) => attemptTexts(store, actor, attempts, query),
  });
}

async function attemptIn(request: Request<typeof ATTEMPT>, services: Services) {
  const { actor, event } = await messageIn(request, services);
  const only = keyIn(request.params.attempt_id);
  const filter = { tenantId: actor.tenant_id, eventId: event.id, only, scopes: actor.scopes, tags: [] };
  const [attempt] = only ? await sliceAttempts(services.store.db, filter, { limit: 1, direction: 'asc' }) : [];
  if (!attempt) throw notFound('attempt', request.params.attempt_id);
  return { actor, attempt };
}

/** The last two are those of older SDKs. */
const PATHS_BY_MESSAGE = [
  `${APP}/attempt/msg/{msg_id}`,
  `${MESSAGE}/attempt`,
  `${MESSAGE}/endpoint/{endpoint_id}/attempt`,
] as const;

export const attemptRoutes = [
  route({
    method: 'GET',
    path: `${APP}/attempt/endpoint/{endpoint_id}`,
    name: 'v1.message-attempt.list-by-endpoint',
    summary: "List an endpoint's attempts",
    roles: ADMIN_OR_TENANT,
    query: attemptQuery,
    async handle(request, services) {
      const { actor, id } = await endpointIn(request, services);
      return list(services.store, actor, request.query, { endpointId: id });
    },
  }),
  ...PATHS_BY_MESSAGE.map((path) =>
    route({
      method: 'GET',
      path,
      name: 'v1.message-attempt.list-by-msg',
      summary: "List a message's attempts",
      roles: ADMIN_OR_TENANT,
      query: attemptQuery.extend({ endpoint_id: text(256).optional() }),
      async handle(request, services) {
        const { actor, event } = await messageIn(request, services);
        const name: string | undefined = request.params.endpoint_id ?? request.query.endpoint_id;
        const endpointId = name && (await endpointNamed(services.store, actor, name)).endpoint.id;
        return list(services.store, actor, request.query, { eventId: event.id, endpointId });
      },
    }),
  ),
  route({
    method: 'GET',
    path: ATTEMPT,
    name: 'v1.message-attempt.get',
    summary: 'Get an attempt',
    roles: ADMIN_OR_TENANT,
    async handle(request, services) {
      const { actor, attempt } = await attemptIn(request, services);
      const [shown] = await attemptTexts(services.store, actor, [attempt], { with_content: true, with_msg: false });
      if (!shown) throw notFound('attempt', request.params.attempt_id);
      return new Prepared(shown);
    },
  }),
  route({
    method: 'DELETE',
    path: `${ATTEMPT}/content`,
    name: 'v1.message-attempt.expunge-content',
    summary: "Erase the body of an attempt's response",
    roles: ADMIN,
    action: 'delivery.response_erased',
    async handle(request, services) {
      const { actor, attempt } = await attemptIn(request, services);
      await eraseResponse(services.store, actor, attempt.delivery_id, attempt.claim);
    },
  }),
];
