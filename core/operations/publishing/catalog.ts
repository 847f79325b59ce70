import type { Actor } from '../../domain/actor';
import { differenceOf } from '../../domain/audit';
import { checkData, compileEventSchema } from '../../domain/event/schema/compile';
import type { NotEnforced } from '../../domain/event/schema/normalize';
import { RESERVED_TYPE_PREFIX } from '../../domain/event/scopes';
import { parseExactJson, stringifyExactJson } from '../../domain/json/exact-json';
import { BUILT_IN_POLICIES } from '../../domain/policy/policy';
import type { PolicyDefinition } from '../../domain/policy/definition';
import { isStaff } from '../../domain/principal';
import { invalid, notFound, Problem } from '../../domain/problem';
import { beginCatalogChange, type NamedPolicy, savePolicyDefinition } from '../../store/queries/events/catalog';
import { deleteEventType, type EventType, findEventType, saveEventType } from '../../store/queries/events/event-types';
import { findPolicyDefinition } from '../../store/queries/events/policies';
import { reconsiderQueues } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';
import { change } from '../change';
import { refuseStrandedKeys } from '../endpoints/wire-change';

/** A policy that was stored before its name became a built-in one's can still be changed. */
export function refuseBuiltIn(name: string, stored: PolicyDefinition | undefined): void {
  if (BUILT_IN_POLICIES.has(name) && !stored) {
    throw new Problem('read_only', `The policy "${name}" is built in. Store another with "extends": "${name}".`);
  }
}

export function putPolicy(
  store: Store,
  actor: Actor,
  name: string,
  definition: PolicyDefinition,
): Promise<NamedPolicy> {
  return change(store, actor, 'policy.stored', async (tx, now) => {
    const earlier = await store.catalogs.current(tx);
    beginCatalogChange(tx);
    const before = await findPolicyDefinition(tx, name);
    refuseBuiltIn(name, before);
    savePolicyDefinition(tx, name, definition);
    // This merges every policy again, so it throws if the change breaks this one or one that extends it.
    const { policies } = await store.catalogs.recordVersions(tx);
    await refuseStrandedKeys(store, tx, earlier.policies, policies);
    reconsiderQueues(tx, now);
    return { result: policies.get(name)!, target_id: name, tenant_id: null, before, after: definition };
  });
}

/** What an operator says about an event type. A field that is left out stays as it is. */
export interface Declaration {
  description?: string | undefined;
  schema?: unknown;
  example?: unknown;
  schemas?: unknown;
  archived?: boolean | undefined;
  deprecated?: boolean | undefined;
  feature_flag?: string | null | undefined;
}

function declarationOf(type: EventType) {
  const { description, feature_flag } = type;
  const [schema, example, schemas] = [type.json_schema, type.example, type.schemas].map((it) =>
    parseExactJson(it ?? 'null'),
  );
  return {
    description,
    schema,
    example,
    schemas,
    archived: type.archived === 1,
    deprecated: type.deprecated === 1,
    feature_flag,
  };
}

const asJson = (value: unknown) => (value == null ? null : stringifyExactJson(value));

function declared(id: string, before: EventType | undefined, given: Declaration, now: number): EventType {
  const changes = Object.entries(given).filter(([, value]) => value !== undefined);
  const all: Declaration = { ...(before && declarationOf(before)), ...Object.fromEntries(changes) };
  return {
    id,
    description: all.description ?? '',
    json_schema: asJson(all.schema),
    example: asJson(all.example),
    schemas: asJson(all.schemas),
    archived: all.archived ? 1 : 0,
    deprecated: all.deprecated ? 1 : 0,
    feature_flag: all.feature_flag ?? null,
    created_at: before?.created_at ?? now,
    updated_at: now,
  };
}

/** Throws a Problem for a bad schema, or an example that breaks it. */
function checkSchema({ id, json_schema, example }: EventType): NotEnforced[] {
  if (json_schema === null) return [];
  if (id.startsWith(RESERVED_TYPE_PREFIX)) {
    throw invalid(
      'name',
      `the prefix "${RESERVED_TYPE_PREFIX}" is reserved for Hookline's own events, which take no schema`,
    );
  }
  const schema = compileEventSchema(json_schema);
  const violation = example !== null && checkData(schema, { data: example, value: JSON.parse(example) }, 'example');
  if (violation) throw violation;
  return schema.notEnforced;
}

/** `edit` is given the type as it is, if it exists, and may throw a Problem. A new `schema` goes through `putEventType`. */
export function editEventType(store: Store, actor: Actor, name: string, edit: (before?: EventType) => Declaration) {
  return change(store, actor, 'event_type.stored', async (tx, now) => {
    beginCatalogChange(tx);
    const before = await findEventType(tx, name);
    const type = declared(name, before, edit(before), now);
    saveEventType(tx, type);
    const values = { before: before && declarationOf(before), after: declarationOf(type) };
    return { result: { type, isNew: !before }, target_id: name, tenant_id: null, ...values };
  });
}

/** Also gives the parts of the type's schema that events will not be checked against. */
export async function putEventType(store: Store, actor: Actor, name: string, declaration: Declaration) {
  const notEnforced = checkSchema(declared(name, undefined, declaration, 0));
  return { ...(await editEventType(store, actor, name, () => declaration)), notEnforced };
}

/** The declaration before and after `putEventType`, which is not called. */
export async function previewEventType(store: Store, name: string, declaration: Declaration) {
  const before = await findEventType(store.db, name);
  const type = declared(name, before, declaration, 0);
  const values = { before: before ? declarationOf(before) : null, after: declarationOf(type) };
  if (differenceOf(values.before, values.after)) checkSchema(type);
  return values;
}

/** A type that has a feature flag is hidden from customers. */
export async function eventTypeFor(store: Store, actor: Actor, name: string): Promise<EventType> {
  const type = await findEventType(store.db, name);
  if (!type || (type.feature_flag !== null && !isStaff(actor))) throw notFound('event type', name);
  return type;
}

export function removeEventType(store: Store, actor: Actor, name: string): Promise<void> {
  return change(store, actor, 'event_type.deleted', async (tx) => {
    beginCatalogChange(tx);
    if (!(await deleteEventType(tx, name))) throw notFound('event type', name);
    return { result: undefined, target_id: name, tenant_id: null };
  });
}
