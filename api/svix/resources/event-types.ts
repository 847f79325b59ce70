import { z } from 'zod';
import { exampleIn, isJsonSchema } from '../../../core/domain/event/schema/versions';
import { parseInput } from '../../../core/domain/input';
import { isStaff } from '../../../core/domain/principal';
import { notFound } from '../../../core/domain/problem';
import { formatTime } from '../../../core/domain/time';
import { svixName } from '../../../core/domain/uid';
import {
  type Declaration,
  editEventType,
  eventTypeFor,
  removeEventType,
} from '../../../core/operations/publishing/catalog';
import type { EventType } from '../../../core/store/queries/events/event-types';
import { sliceEventTypes } from '../../../core/store/queries/slices/configuration';
import { Prepared, withRawMember } from '../../http/response';
import { ADMIN_OR_TENANT, route } from '../../http/route';
import { refusal } from '../errors';
import { either, plainText } from '../fields';
import { listed, orderedPageQuery } from '../paging';

const TYPE = '/api/v1/event-type/{event_type_name}';
const offUnlessGiven = z.stringbool('must be true or false').default(false);

const eventTypeUpdate = z.object({
  description: plainText(10_000),
  archived: z.boolean().optional(),
  deprecated: z.boolean().optional(),
  featureFlag: svixName().nullish(),
  featureFlags: z.array(svixName()).max(1, 'may hold one flag: Hookline does not offer more').nullish(),
  schemas: z
    .record(z.string(), z.record(z.string(), z.unknown()).refine(isJsonSchema, 'must be a JSON Schema'))
    .nullish(),
});

const DEFAULTS = { archived: false, deprecated: false, featureFlag: null, schemas: null };
const STORING = { action: 'event_type.stored', maxBodyBytes: 1024 * 1024 } as const;

/** A schema that was declared through /v1 stays in force, with its example. Svix's `schemas` only document. */
function changesOf(body: Partial<z.output<typeof eventTypeUpdate>>, before: EventType | undefined): Declaration {
  const { description, archived, deprecated, schemas, featureFlags } = body;
  const feature_flag = either(body.featureFlag, featureFlags && (featureFlags[0] ?? null));
  const example = schemas === undefined || before?.json_schema ? undefined : (exampleIn(schemas ?? {}) ?? null);
  return { description, archived, deprecated, schemas, feature_flag, example };
}

function eventTypeText(type: EventType, withSchemas = true): string {
  const fields = {
    name: type.id,
    description: type.description,
    archived: type.archived === 1,
    deprecated: type.deprecated === 1,
    featureFlag: type.feature_flag,
    createdAt: formatTime(type.created_at),
    updatedAt: formatTime(type.updated_at),
  };
  const schemas = type.schemas ?? (type.json_schema?.startsWith('{') && `{"1":${type.json_schema}}`);
  return withRawMember(fields, 'schemas', (withSchemas && schemas) || 'null');
}

function existing(name: string, type: EventType | undefined): EventType {
  if (!type) throw notFound('event type', name);
  return type;
}

export const eventTypeRoutes = [
  route({
    method: 'GET',
    path: '/api/v1/event-type',
    name: 'v1.event-type.list',
    summary: 'List event types, by name',
    roles: ADMIN_OR_TENANT,
    query: orderedPageQuery.extend({ include_archived: offUnlessGiven, with_content: offUnlessGiven }),
    handle: ({ principal, query }, { store }) =>
      listed<EventType>(query, {
        order: 'ascending',
        read: (slice) =>
          sliceEventTypes(store.db, { archived: query.include_archived, flagged: isStaff(principal) }, slice),
        keyOf: ({ id }) => id,
        show: (types) => types.map((type) => eventTypeText(type, query.with_content)),
      }),
  }),
  route({
    ...STORING,
    method: 'POST',
    path: '/api/v1/event-type',
    name: 'v1.event-type.create',
    summary: 'Create an event type, or replace an archived one',
    body: eventTypeUpdate.extend({ name: svixName() }),
    async handle({ principal, body }, { store }) {
      const { type } = await editEventType(store, principal, body.name, (before) => {
        if (before?.archived === 0) throw refusal(409, 'event_type_exists', `The event type "${body.name}" exists.`);
        return changesOf({ ...DEFAULTS, ...body }, before);
      });
      return new Prepared(eventTypeText(type), { status: 201 });
    },
  }),
  route({
    method: 'GET',
    path: TYPE,
    name: 'v1.event-type.get',
    summary: 'Get an event type',
    roles: ADMIN_OR_TENANT,
    async handle({ principal, params: { event_type_name: name } }, { store }) {
      return new Prepared(eventTypeText(await eventTypeFor(store, principal, name)));
    },
  }),
  route({
    ...STORING,
    method: 'PUT',
    path: TYPE,
    name: 'v1.event-type.update',
    summary: 'Replace an event type, or create one',
    body: eventTypeUpdate,
    async handle({ principal, params, body }, { store }) {
      const name = parseInput(svixName(), params.event_type_name, ['name']);
      const { type, isNew } = await editEventType(store, principal, name, (before) =>
        changesOf({ ...DEFAULTS, ...body }, before),
      );
      return new Prepared(eventTypeText(type), { status: isNew ? 201 : 200 });
    },
  }),
  route({
    ...STORING,
    method: 'PATCH',
    path: TYPE,
    name: 'v1.event-type.patch',
    summary: 'Change an event type',
    body: eventTypeUpdate.partial(),
    async handle({ principal, params: { event_type_name: name }, body }, { store }) {
      const { type } = await editEventType(store, principal, name, (before) => changesOf(body, existing(name, before)));
      return new Prepared(eventTypeText(type));
    },
  }),
  route({
    ...STORING,
    method: 'DELETE',
    path: TYPE,
    name: 'v1.event-type.delete',
    summary: 'Archive an event type, or remove it',
    query: z.object({ expunge: offUnlessGiven }),
    async handle({ principal, params: { event_type_name: name }, query }, { store }) {
      if (query.expunge) return removeEventType(store, principal, name);
      await editEventType(store, principal, name, (before) => changesOf({ archived: true }, existing(name, before)));
    },
  }),
];
