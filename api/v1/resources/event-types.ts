import { z } from 'zod';
import { parseInput, text } from '../../../core/domain/input';
import { isStaff } from '../../../core/domain/principal';
import { svixName } from '../../../core/domain/uid';
import { eventTypeFor, putEventType, removeEventType } from '../../../core/operations/publishing/catalog';
import { type EventType, listEventTypes } from '../../../core/store/queries/events/event-types';
import { eventType } from '../fields';
import { listed, listOf, pageQuery, pageRequest } from '../paging';
import { ADMIN_OR_TENANT, route } from '../../http/route';
import { Prepared, withRawMember } from '../../http/response';

const jsonSchema = z
  .union([z.record(z.string(), z.unknown()), z.boolean()], 'must be a JSON Schema')
  .meta({ description: 'A JSON Schema for `data`: 2020-12, unless `$schema` names 2019-09, 07, 06 or 04.' });

/** These came with Svix's API. Each is shown only when it is set, and a PUT that leaves one out keeps it. */
const labels = z
  .object({
    archived: z.boolean().meta({ description: 'It is left out of the lists that customers see.' }),
    deprecated: z.boolean(),
    feature_flag: svixName().nullable().meta({ description: 'A type that has one is hidden from customers.' }),
    schemas: z
      .record(z.string(), z.record(z.string(), z.unknown()))
      .nullable()
      .meta({ description: 'A JSON Schema for each version, as documentation. Events are not checked against them.' }),
  })
  .partial();

const eventTypeSchema = z
  .object({
    name: z.string(),
    description: z.string(),
    schema: jsonSchema.nullable(),
    example: z.unknown(),
    ...labels.shape,
  })
  .meta({ id: 'EventType' });

const declaredType = z
  .object({
    ...eventTypeSchema.shape,
    not_enforced: z
      .array(z.object({ field: z.string(), reason: z.string() }))
      .meta({ description: 'The parts of the schema that events are not checked against.' }),
  })
  .meta({ id: 'DeclaredEventType' });

/** Published schemas are large: that of GitHub's webhooks has 630 KB. */
export const MAX_DECLARATION_BYTES = 1024 * 1024;

/** The schema and the example are written as they are stored, which is exact and costs no parsing. */
export function eventTypeText(type: EventType, more?: object): string {
  const { id, description, json_schema, example, schemas, feature_flag } = type;
  const marks = {
    ...(type.archived && { archived: true }),
    ...(type.deprecated && { deprecated: true }),
    ...(feature_flag && { feature_flag }),
  };
  const withSchema = withRawMember({ name: id, description, ...marks, ...more }, 'schema', json_schema ?? 'null');
  return `${withSchema.slice(0, -1)},"example":${example ?? 'null'}${schemas ? `,"schemas":${schemas}` : ''}}`;
}

const ignored = z.unknown().optional().meta({ description: 'Ignored, so that what `GET` gives can be sent back.' });

export const declarationInput = z
  .strictObject({
    description: text(10_000).default(''),
    schema: jsonSchema.nullish(),
    example: z.unknown().optional(),
    ...labels.shape,
    name: ignored,
    not_enforced: ignored,
  })
  .meta({
    example: {
      description: 'An invoice was paid.',
      schema: { type: 'object', required: ['amount'] },
      example: { amount: 4200 },
    },
  });

export const eventTypeRoutes = [
  route({
    method: 'GET',
    path: '/v1/event-types',
    name: 'listEventTypes',
    summary: 'List the declared event types, by name',
    roles: ADMIN_OR_TENANT,
    query: pageQuery,
    response: listOf(eventTypeSchema),
    async handle({ principal, query }, { store }) {
      const page = await listEventTypes(store.db, pageRequest(query), isStaff(principal) ? 'staff' : 'customers');
      const { data, next_cursor } = listed(page, eventTypeText);
      return new Prepared(withRawMember({ next_cursor }, 'data', `[${data.join(',')}]`));
    },
  }),
  route({
    method: 'GET',
    path: '/v1/event-types/{name}',
    name: 'getEventType',
    summary: 'Get an event type',
    roles: ADMIN_OR_TENANT,
    response: eventTypeSchema,
    async handle({ principal, params }, { store }) {
      return new Prepared(eventTypeText(await eventTypeFor(store, principal, params.name)));
    },
  }),
  route({
    method: 'PUT',
    path: '/v1/event-types/{name}',
    name: 'putEventType',
    summary: 'Declare an event type',
    description: 'Events of a type with a `schema` are checked against it. Test sends use its `example`.',
    action: 'event_type.stored',
    body: declarationInput,
    maxBodyBytes: MAX_DECLARATION_BYTES,
    response: declaredType,
    problems: ['schema_violation'],
    async handle({ principal, params, body }, { store }) {
      const { name } = parseInput(z.object({ name: eventType }), params);
      const { name: _name, not_enforced: _ignored, schema = null, example = null, ...others } = body;
      const { type, notEnforced } = await putEventType(store, principal, name, { ...others, schema, example });
      return new Prepared(eventTypeText(type, { not_enforced: notEnforced }));
    },
  }),
  route({
    method: 'DELETE',
    path: '/v1/event-types/{name}',
    name: 'deleteEventType',
    summary: 'Remove a declaration',
    description: 'Events of the type can still be published.',
    action: 'event_type.deleted',
    handle: ({ principal, params }, { store }) => removeEventType(store, principal, params.name),
  }),
];
