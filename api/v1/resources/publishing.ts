import { z } from 'zod';
import { DEFAULT_TENANT, forbidden, tenantNamedBy } from '../../../core/domain/principal';
import { MAX_BATCH_BYTES, MAX_BATCH_EVENTS, MAX_EVENT_BYTES } from '../../../core/domain/event/event';
import { eventTags } from '../../../core/domain/event/tags';
import { identifier, parseInput, text, time } from '../../../core/domain/input';
import { invalid, Problem } from '../../../core/domain/problem';
import { allows } from '../../../core/domain/event/scopes';
import type { NewEvent } from '../../../core/operations/publishing/new-event';
import { eventType } from '../fields';
import { problemDocument, problemSchema } from '../../http/problem-document';
import { idsInBatch, idOfKey, traceContextOf } from './publishing-headers';
import { type Request, route } from '../../http/route';
import { tenantId } from '../../../core/domain/tenant-id';

const newEvent = z
  .strictObject({
    type: eventType,
    data: z
      .unknown()
      .meta({ description: 'Any JSON. Receivers get these very bytes.', example: { invoice: 'in_1', amount: 4200 } }),
    id: identifier.nullish().meta({ description: 'Unique in its tenant, and the idempotency key. Made if not given.' }),
    tenant_id: tenantId.nullish().meta({ description: '`default` unless given.' }),
    occurred_at: time.nullish(),
    contains_pii: z.boolean().nullish().meta({ description: 'Only endpoints with `pii_enabled` get such an event.' }),
    ordering_key: text(255)
      .nullish()
      .meta({ description: 'An `ordered` endpoint gets the events with one key in order.' }),
    tags: eventTags.nullish(),
  })
  .meta({ id: 'EventInput', example: { type: 'invoice.paid', data: { invoice: 'in_1', amount: 4200 } } });

const receipt = z
  .object({ id: z.string(), deliveries: z.array(z.object({ id: z.string(), endpoint_id: z.string() })) })
  .meta({ id: 'Receipt' });

const headers = z.object({
  'Idempotency-Key': z.string().optional().meta({ description: 'Stands for `id` where an event has none.' }),
  traceparent: z.string().optional().meta({ description: 'W3C trace context, passed on to the receivers.' }),
  tracestate: z.string().optional().meta({ description: 'Passed on with `traceparent`.' }),
});

const refusal = z.object({ error: problemSchema }).meta({ id: 'Refusal' });

const batch = z.strictObject({
  // The handler parses each event, since with `"atomic": false` one that is bad must not refuse the others.
  events: z.array(z.unknown().meta({ $ref: '#/components/schemas/EventInput' })).max(MAX_BATCH_EVENTS),
  tenant_id: tenantId.nullish().meta({ description: 'For the events that name none.' }),
  atomic: z
    .boolean()
    .nullish()
    .meta({ description: 'With `false`, the good events are stored, and each bad one gets an `error` in its place.' }),
});

/** What an event takes from the request that it is in. */
type Defaults = Pick<NewEvent, 'id' | 'formerId' | 'traceparent' | 'tracestate' | 'fieldPrefix'> & {
  tenant_id?: string | null | undefined;
};

function toPublish(
  { principal }: Request,
  given: z.output<typeof newEvent>,
  data: string | undefined,
  defaults: Defaults,
): NewEvent {
  const { fieldPrefix } = defaults;
  if (data === undefined) throw invalid(`${fieldPrefix}data`, 'is required');
  if (Buffer.byteLength(data) > MAX_EVENT_BYTES) {
    throw new Problem('too_large', `${fieldPrefix}data is over an event's limit of 1 MiB.`, `${fieldPrefix}data`);
  }
  if (!allows(principal.scopes, given.type))
    throw forbidden(`This key's scopes do not allow "${given.type}".`, `${fieldPrefix}type`);
  const tenantField = `${given.tenant_id ? fieldPrefix : ''}tenant_id`;
  return {
    tenant_id: tenantNamedBy(principal, given.tenant_id ?? defaults.tenant_id, tenantField) ?? DEFAULT_TENANT,
    id: given.id ?? defaults.id,
    formerId: given.id ? undefined : defaults.formerId,
    type: given.type,
    data,
    value: given.data,
    occurred_at: given.occurred_at ?? undefined,
    contains_pii: given.contains_pii ?? undefined,
    ordering_key: given.ordering_key ?? undefined,
    tags: given.tags ?? undefined,
    traceparent: defaults.traceparent,
    tracestate: defaults.tracestate,
    fieldPrefix,
  };
}

/** Each event of a batch, or what is wrong with it. An atomic batch throws the first such Problem. */
function eventsIn(request: Request<string, unknown, z.output<typeof batch>>): (NewEvent | Problem)[] {
  const { events, tenant_id, atomic } = request.body;
  const trace = traceContextOf(request.headers);
  const idsAt = idsInBatch(request.headers);
  return events.map((event, index) => {
    if (event instanceof Problem) return event;
    try {
      const defaults = { tenant_id, fieldPrefix: `events[${index}].`, ...trace, ...idsAt(index) };
      return toPublish(request, parseInput(newEvent, event, ['events', index]), request.dataTexts[index], defaults);
    } catch (error) {
      if (atomic === false && error instanceof Problem) return error;
      throw error;
    }
  });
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
    async handle(request, { publish }) {
      const defaults = { id: idOfKey(request.headers), fieldPrefix: '', ...traceContextOf(request.headers) };
      return (await publish([toPublish(request, request.body, request.dataTexts[0], defaults)]))[0]!;
    },
  }),
  route({
    ...common,
    path: '/v1/events/batch',
    name: 'publishEvents',
    summary: 'Publish up to 1,000 events',
    description: 'Stores all of them or none, unless `atomic` is `false`. The results are in the order of the events.',
    body: batch,
    maxBodyBytes: MAX_BATCH_BYTES,
    response: z.object({ data: z.array(z.union([receipt, refusal])) }),
    problems: ['idempotency_conflict', 'schema_violation'],
    async handle(request, { publish }) {
      const parsed = eventsIn(request);
      const good = parsed.filter((event): event is NewEvent => !(event instanceof Problem));
      const outcomes = (await (request.body.atomic === false ? publish.each(good) : publish(good))).values();
      const results = parsed.map((event) => (event instanceof Problem ? event : outcomes.next().value!));
      return {
        data: results.map((result) => (result instanceof Problem ? { error: problemDocument(result) } : result)),
      };
    },
  }),
];
