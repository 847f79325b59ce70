import type { Actor } from '../../domain/actor';
import { checkData } from '../../domain/event/schema/compile';
import type { NotEnforced } from '../../domain/event/schema/normalize';
import { RESERVED_TYPE_PREFIX } from '../../domain/event/scopes';
import { parseExactJson } from '../../domain/json/exact-json';
import { BUILT_IN_POLICIES } from '../../domain/policy/policy';
import type { PolicyDefinition } from '../../domain/policy/definition';
import { invalid, notFound, Problem } from '../../domain/problem';
import { beginCatalogChange, type NamedPolicy, savePolicyDefinition } from '../../store/queries/events/catalog';
import { deleteEventType, type EventType, findEventType, saveEventType } from '../../store/queries/events/event-types';
import { findPolicyDefinition } from '../../store/queries/events/policies';
import { reconsiderQueues } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';
import { change } from '../change';
import { refuseStrandedKeys } from '../endpoints/wire-change';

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
    if (BUILT_IN_POLICIES.has(name) && !before) {
      throw new Problem('read_only', `The policy "${name}" is built in. Store another with "extends": "${name}".`);
    }
    savePolicyDefinition(tx, name, definition);
    // This merges every policy again, so it throws if the change breaks this one or one that extends it.
    const { policies } = await store.catalogs.recordVersions(tx);
    await refuseStrandedKeys(store, tx, earlier.policies, policies);
    reconsiderQueues(tx, now);
    return { result: policies.get(name)!, target_id: name, tenant_id: null, before, after: definition };
  });
}

const auditedValues = ({ description, json_schema, example }: EventType) => ({
  description,
  schema: parseExactJson(json_schema ?? 'null'),
  example: parseExactJson(example ?? 'null'),
});

/** Throws a Problem for a bad schema, or an example that breaks it. */
function checkSchema(store: Store, { id, json_schema, example }: EventType): NotEnforced[] {
  if (json_schema === null) return [];
  if (id.startsWith(RESERVED_TYPE_PREFIX)) {
    throw invalid(
      'name',
      `the prefix "${RESERVED_TYPE_PREFIX}" is reserved for Hookline's own events, which take no schema`,
    );
  }
  const schema = store.catalogs.compiled(json_schema);
  const violation = example !== null && checkData(schema, { data: example, value: JSON.parse(example) }, 'example');
  if (violation) throw violation;
  return schema.notEnforced;
}

/** Gives the parts of the type's schema that events will not be checked against. */
export async function putEventType(store: Store, actor: Actor, type: EventType): Promise<NotEnforced[]> {
  const notEnforced = checkSchema(store, type);
  await change(store, actor, 'event_type.stored', async (tx) => {
    beginCatalogChange(tx);
    const before = await findEventType(tx, type.id);
    saveEventType(tx, type);
    const values = { before: before && auditedValues(before), after: auditedValues(type) };
    return { result: undefined, target_id: type.id, tenant_id: null, ...values };
  });
  return notEnforced;
}

export function removeEventType(store: Store, actor: Actor, name: string): Promise<void> {
  return change(store, actor, 'event_type.deleted', async (tx) => {
    beginCatalogChange(tx);
    if (!(await deleteEventType(tx, name))) throw notFound('event type', name);
    return { result: undefined, target_id: name, tenant_id: null };
  });
}
