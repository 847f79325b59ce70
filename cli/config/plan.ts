// Compares what Hookline should hold with what it does hold. Planning changes nothing, and reads no secret: the
// server checks and compares each thing.
import type { Hookline } from '../../client';
import type { Answer, Input } from '../../client/api-shapes';
import { stringifyJson } from '../../client/raw-json';
import { chunksOf } from '../../core/domain/chunks';
import type { CurrentState } from './current-state';
import type { DesiredEndpoint, DesiredEventType, DesiredState } from './desired-state';
import { inParallel } from './in-parallel';

/** In the order in which they must be made. */
export const KINDS = ['policy', 'event type', 'tenant', 'endpoint'] as const;
export type Kind = (typeof KINDS)[number];

type Resource = Input<'post', '/v1/configuration/preview'>['resources'][number];
type Preview = Answer<'post', '/v1/configuration/preview'>['data'][number];

export interface Change {
  kind: Kind;
  id: string;
  action: 'create' | 'update' | 'delete' | 'unchanged';
  /** For an update, the fields that differ, and their values with secrets masked. */
  fields: string[];
  old?: Preview['old'];
  new?: Preview['new'];
  /** The endpoint is to be paused or disabled. */
  isInactive?: boolean;
  /** Why the change would be refused. */
  fault?: Preview['error'];
  /** Absent if nothing differs. */
  run?: () => Promise<unknown>;
}

/** One thing that should exist, with the calls that bring it about. */
interface Wanted {
  kind: Kind;
  resource: Resource;
  exists: boolean;
  create(): Promise<unknown>;
  update(fields: string[]): Promise<unknown>;
}

const pick = (all: object, names: string[]) =>
  Object.fromEntries(Object.entries(all).filter(([name, value]) => names.includes(name) && value !== undefined));

function wantedEventType(hookline: Hookline, { name, ...given }: DesiredEventType, current: CurrentState): Wanted {
  const stored = current.eventTypes.get(name);
  const fields = { description: '', ...stored, ...pick(given, Object.keys(given)) };
  const put = () => hookline.eventTypes.put(name, fields);
  const resource: Resource = { kind: 'event_type', id: name, fields };
  return { kind: 'event type', resource, exists: stored !== undefined, create: put, update: put };
}

function wantedEndpoint(hookline: Hookline, endpoint: DesiredEndpoint, current: CurrentState): Wanted {
  const { id, secret, ...settings } = endpoint;
  return {
    kind: 'endpoint',
    resource: { kind: 'endpoint', id, fields: endpoint },
    exists: current.endpoints.has(id),
    create: () => hookline.endpoints.create(endpoint),
    async update(fields) {
      const changes = pick(settings, fields);
      if (Object.keys(changes).length > 0) await hookline.endpoints.update(id, changes);
      if (secret && fields.includes('secret')) await hookline.endpoints.rotateSecret(id, { secret });
    },
  };
}

function allWanted(hookline: Hookline, desired: DesiredState, current: CurrentState): Wanted[] {
  return [
    ...desired.policies.map(({ name, definition }): Wanted => {
      const put = () => hookline.policies.put(name, definition);
      const resource: Resource = { kind: 'policy', id: name, fields: definition };
      return { kind: 'policy', resource, exists: current.policies.has(name), create: put, update: put };
    }),
    ...desired.eventTypes.map((type) => wantedEventType(hookline, type, current)),
    ...desired.tenants.map(({ id, ...fields }): Wanted => ({
      kind: 'tenant',
      resource: { kind: 'tenant', id, fields },
      exists: current.tenants.has(id),
      create: () => hookline.tenants.create({ id, ...fields }),
      update: (names) => hookline.tenants.update(id, pick(fields, names)),
    })),
    ...desired.endpoints.map((endpoint) => wantedEndpoint(hookline, endpoint, current)),
  ];
}

const BATCH = { characters: 1024 * 1024, resources: 250, atOnce: 2 };

/** Each batch also carries the policies, and the tenants of its endpoints, which may not be stored yet. */
async function previewAll(hookline: Hookline, resources: Resource[]): Promise<Preview[]> {
  const policies = resources.filter(({ kind }) => kind === 'policy');
  const tenants = new Map<unknown, Resource>(
    resources.filter(({ kind }) => kind === 'tenant').map((it) => [it.id, it]),
  );
  const sizeOf = (it: Resource) => Math.max(stringifyJson(it).length, BATCH.characters / BATCH.resources);

  async function preview(batch: Resource[]): Promise<Preview[]> {
    const named = batch.flatMap(({ fields }) => tenants.get(fields.tenant_id) ?? []);
    const sent = [...new Set([...policies, ...named, ...batch])];
    const { data } = await hookline.configuration.preview({ resources: sent });
    return batch.map((resource) => data[sent.indexOf(resource)]!);
  }
  return (await inParallel(chunksOf(resources, sizeOf, BATCH.characters), preview, BATCH.atOnce)).flat();
}

export async function planChanges(hookline: Hookline, desired: DesiredState, current: CurrentState): Promise<Change[]> {
  const wanted = allWanted(hookline, desired, current);
  const previews = await previewAll(
    hookline,
    wanted.map(({ resource }) => resource),
  );
  return wanted.map(({ kind, resource, exists, create, update }, at): Change => {
    const { action, error, ...values } = previews[at]!;
    const isInactive = (resource.fields.status ?? 'active') !== 'active';
    const fields = Object.keys(values.new ?? {});
    const change = { kind, id: resource.id, fields, isInactive };
    if (action === 'refused') return { ...change, action: exists ? 'update' : 'create', fault: error };
    if (action === 'update') return { ...change, ...values, action, run: () => update(fields) };
    return { ...change, action, ...(action === 'create' && { run: create }) };
  });
}

/**
 * Groups the changes so that each group needs only those before it. Endpoints give up their places in a quota before
 * others take them. Deletions come last, so that an interrupted run has removed nothing whose successor is missing.
 */
export function inStages(changes: Change[]): Change[][] {
  const of = (kind: Kind, ...actions: Change['action'][]) =>
    changes.filter((it) => it.kind === kind && actions.includes(it.action));
  // A policy may extend the one before it.
  const stagesOf = (kind: Kind, some: Change[]) => (kind === 'policy' ? some.map((it) => [it]) : [some]);
  const [updated, created] = [of('endpoint', 'update'), of('endpoint', 'create')];
  return [
    ...KINDS.filter((kind) => kind !== 'endpoint').flatMap((kind) => stagesOf(kind, of(kind, 'create', 'update'))),
    updated.filter((it) => it.isInactive),
    updated.filter((it) => !it.isInactive),
    created.filter((it) => !it.isInactive),
    created.filter((it) => it.isInactive),
    ...KINDS.toReversed().flatMap((kind) => stagesOf(kind, of(kind, 'delete'))),
  ];
}
