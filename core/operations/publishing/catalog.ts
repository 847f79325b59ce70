import { compileEventSchema } from '../../domain/event/schema';
import { BUILT_IN_POLICIES } from '../../domain/policy/policy';
import type { PolicyDefinition } from '../../domain/policy/definition';
import { notFound, Problem } from '../../domain/problem';
import { beginCatalogChange, type NamedPolicy, savePolicyDefinition } from '../../store/queries/events/catalog';
import { deleteEventType, type EventType, saveEventType } from '../../store/queries/events/event-types';
import { reconsiderQueues } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';

export function putPolicy(store: Store, name: string, definition: PolicyDefinition): Promise<NamedPolicy> {
  if (BUILT_IN_POLICIES.has(name)) {
    throw new Problem('read_only', `The policy "${name}" is built in. Store another with "extends": "${name}".`);
  }
  return store.db.transaction(async (tx) => {
    beginCatalogChange(tx);
    savePolicyDefinition(tx, name, definition);
    // This merges every policy again, so it throws if the change breaks this one or one that extends it.
    const { policies } = await store.catalogs.recordVersions(tx);
    reconsiderQueues(tx, Date.now());
    return policies.get(name)!;
  });
}

export async function putEventType(store: Store, type: EventType): Promise<void> {
  if (type.json_schema !== null) {
    const check = compileEventSchema(JSON.parse(type.json_schema));
    if (type.example !== null) check(JSON.parse(type.example), 'example');
  }
  await store.db.transaction(async (tx) => {
    beginCatalogChange(tx);
    saveEventType(tx, type);
  });
}

export function removeEventType(store: Store, name: string): Promise<void> {
  return store.db.transaction(async (tx) => {
    beginCatalogChange(tx);
    if (!(await deleteEventType(tx, name))) throw notFound('event type', name);
  });
}
