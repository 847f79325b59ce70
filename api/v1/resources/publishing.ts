import { hash } from 'node:crypto';
import { z } from 'zod';
import { DEFAULT_TENANT, forbidden, tenantNamedBy } from '../../../core/domain/principal';
import { MAX_BATCH_BYTES, MAX_BATCH_EVENTS, MAX_EVENT_BYTES } from '../../../core/domain/event/event';
import { identifier, text, time } from '../../../core/domain/input';
import { invalid, Problem } from '../../../core/domain/problem';
import { allows } from '../../../core/domain/event/scopes';
import type { NewEvent } from '../../../core/operations/publishing/intake';
import { eventType } from '../fields';
import { type Request, route } from '../../http/route';

const newEvent = z
  .strictObject({
    type: eventType,
    data: z
      .unknown()
      .meta({ description: 'Any JSON. Receivers get these very bytes.', example: { invoice: 'in_1', amount: 4200 } }),
    id: identifier.nullish().meta({ description: 'Unique in its tenant, and the idempotency key. Made if not given.' }),
    tenant_id: identifier.nullish().meta({ description: '`default` unless given.' }),
    occurred_at: time.nullish(),
    contains_pii: z.boolean().nullish().meta({ description: 'Only endpoints with `pii_enabled` get such an event.' }),
    ordering_key: text(255)
      .nullish()
      .meta({ description: 'An `ordered` endpoint gets the events with one key in order.' }),
  })
  .meta({ id: 'NewEvent', example: { type: 'invoice.paid', data: { invoice: 'in_1', amount: 4200 } } });

const receipt = z
  .object({ id: z.string(), deliveries: z.array(z.object({ id: z.string(), endpoint_id: z.string() })) })
  .meta({ id: 'Receipt' });

const headers = z.object({
  'Idempotency-Key': z.string().optional().meta({ description: 'Stands for `id` where an event has none.' }),
  traceparent: z.string().optional().meta({ description: 'W3C trace context, passed on to the receivers.' }),
});

const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}$/;

/** The key itself where it can be an id, and otherwise an id that only this key leads to. */
function idFromKey(request: Request, suffix: string): string | undefined {
  const key = request.headers['idempotency-key'];
  if (!key) return undefined;
  return identifier.safeParse(key + suffix).data ?? `key_${hash('sha256', key + suffix)}`;
}

/** `index` is null for an event that is no part of a batch. */
function toPublish(
  request: Request,
  given: z.output<typeof newEvent>,
  index: number | null,
  batchTenant?: string | null,
): NewEvent {
  const { principal } = request;
  const fieldPrefix = index === null ? '' : `events[${index}].`;
  const data = request.dataTexts[index ?? 0];
  if (data === undefined) throw invalid(`${fieldPrefix}data`, 'is required');
  if (index !== null && Buffer.byteLength(data) > MAX_EVENT_BYTES) {
    throw new Problem('too_large', `${fieldPrefix}data is over an event's limit of 1 MiB.`, `${fieldPrefix}data`);
  }
  if (!allows(principal.scopes, given.type))
    throw forbidden(`This key's scopes do not allow "${given.type}".`, `${fieldPrefix}type`);
  const { traceparent } = request.headers;
  return {
    tenant_id:
      tenantNamedBy(principal, given.tenant_id ?? batchTenant, `${given.tenant_id ? fieldPrefix : ''}tenant_id`) ??
      DEFAULT_TENANT,
    id: given.id ?? idFromKey(request, index === null ? '' : `:${index}`),
    type: given.type,
    data,
    value: given.data,
    occurred_at: given.occurred_at ?? undefined,
    contains_pii: given.contains_pii ?? undefined,
    ordering_key: given.ordering_key ?? undefined,
    traceparent: typeof traceparent === 'string' && TRACEPARENT.test(traceparent) ? traceparent : undefined,
    fieldPrefix,
  };
}

const common = {
  method: 'POST',
  roles: ['admin', 'publisher'],
  byTenant: 'unchecked',
  status: 202,
  headers,
  ownIdempotency: true,
} as const;

export const publishingRoutes = [
  route({
    ...common,
    path: '/v1/events',
    name: 'publishEvent',
    summary: 'Publish an event',
    description:
      'Responds once the event and its deliveries are on disk. The same event again gives the first response.',
    body: newEvent,
    maxBodyBytes: MAX_EVENT_BYTES,
    response: receipt,
    problems: ['idempotency_conflict', 'schema_violation'],
    handle: async (request, { publish }) => (await publish([toPublish(request, request.body, null)]))[0]!,
  }),
  route({
    ...common,
    path: '/v1/events/batch',
    name: 'publishEvents',
    summary: 'Publish up to 1,000 events, all or none',
    body: z.strictObject({
      events: z.array(newEvent).max(MAX_BATCH_EVENTS),
      tenant_id: identifier.nullish().meta({ description: 'For the events that name none.' }),
    }),
    maxBodyBytes: MAX_BATCH_BYTES,
    response: z.object({ data: z.array(receipt) }),
    problems: ['idempotency_conflict', 'schema_violation'],
    async handle(request, { publish }) {
      const { events, tenant_id } = request.body;
      return { data: await publish(events.map((event, index) => toPublish(request, event, index, tenant_id))) };
    },
  }),
];
