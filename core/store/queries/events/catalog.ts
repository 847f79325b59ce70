import { createHash } from 'node:crypto';
import { RESERVED_TYPE_PREFIX } from '../../../domain/event/scopes';
import { newId } from '../../../domain/ids';
import { type Policy, type Rules, rulesOf } from '../../../domain/policy/policy';
import { type PolicyDefinition, resolvePolicies } from '../../../domain/policy/definition';
import { first, type Reader, type Transaction } from '../../database';
import { readMeta, writeMeta } from '../meta';
import { sql } from '../../sql';

export interface NamedPolicy {
  name: string;
  /** Null for a built-in one. */
  definition: PolicyDefinition | null;
  policy: Policy;
  rules: Rules;
  /** A hash of `policy`. A delivery keeps it, and so keeps the rules that it started with. */
  version: string;
}

/** The policies and the event types' schemas: what all tenants share. */
export interface Catalog {
  revision: string;
  policies: Map<string, NamedPolicy>;
  /** JSON text, by event type. */
  schemas: Map<string, string>;
}

/** Lets a query that is made anyway tell whether the cached catalog is current. */
export const CATALOG_REVISION = sql`(select value from meta where id = 'catalog_revision') as catalog_revision`;

/** Call before changing a policy or an event type. It also keeps other such changes out until the commit. */
export function beginCatalogChange(tx: Transaction): void {
  tx.run(writeMeta('catalog_revision', newId('rev')));
}

export function savePolicyDefinition(tx: Transaction, name: string, definition: PolicyDefinition): void {
  tx.run(sql`
    insert into policies values (${name}, ${JSON.stringify(definition)})
    on conflict (id) do update set definition = excluded.definition`);
}

/** The built-in policies and these. Throws a Problem if one cannot be merged with those that it extends. */
export function namedPolicies(definitions: Map<string, PolicyDefinition>): Map<string, NamedPolicy> {
  const policies = new Map<string, NamedPolicy>();
  for (const [name, policy] of resolvePolicies(definitions)) {
    const version = createHash('sha256').update(JSON.stringify(policy)).digest('base64url').slice(0, 16);
    policies.set(name, { name, definition: definitions.get(name) ?? null, policy, rules: rulesOf(policy), version });
  }
  return policies;
}

async function loadCatalog(reader: Reader, revision: string): Promise<Catalog> {
  const [stored, types] = await Promise.all([
    reader.all<{ id: string; definition: string }>(sql`select * from policies order by id`),
    reader.all<{ id: string; json_schema: string }>(
      sql`select id, json_schema from event_types where json_schema is not null`,
    ),
  ]);
  const definitions = new Map<string, PolicyDefinition>(stored.map((row) => [row.id, JSON.parse(row.definition)]));
  const policies = namedPolicies(definitions);
  // Release 0.1.0 let a schema be stored for Hookline's own events, which it must not stop.
  const checked = types.filter((row) => !row.id.startsWith(RESERVED_TYPE_PREFIX));
  return { revision, policies, schemas: new Map(checked.map((row) => [row.id, row.json_schema])) };
}

export class CatalogCache {
  private latest: Catalog | null = null;
  private readonly versions = new Map<string, Rules>();

  /** Pass the revision when a query has just given it, and no further query is needed while it is unchanged. */
  async current(reader: Reader, knownRevision?: string): Promise<Catalog> {
    const revision = knownRevision ?? (await readMeta(reader, 'catalog_revision'))!;
    if (this.latest?.revision === revision) return this.latest;
    return (this.latest = await loadCatalog(reader, revision));
  }

  /** Stores every policy as it now stands, for the deliveries that will name its version. */
  async recordVersions(tx: Transaction): Promise<Catalog> {
    const catalog = await this.current(tx);
    for (const { version, policy } of catalog.policies.values()) {
      tx.run(sql`insert into policy_versions values (${version}, ${JSON.stringify(policy)}) on conflict do nothing`);
    }
    return catalog;
  }

  async rulesOfVersion(reader: Reader, version: string): Promise<Rules> {
    if (!this.versions.has(version)) {
      const row = await first<{ policy: string }>(
        reader,
        sql`select policy from policy_versions where id = ${version}`,
      );
      this.versions.set(version, rulesOf(JSON.parse(row!.policy)));
    }
    return this.versions.get(version)!;
  }

  /** The schemas as this process last read them, which may be out of date. */
  lastSchemas(): Catalog['schemas'] {
    return this.latest?.schemas ?? new Map();
  }
}
