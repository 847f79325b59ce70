import { newId } from '../../../domain/ids';
import type { PolicyDefinition } from '../../../domain/policy/definition';
import { first, type Reader, type Transaction } from '../../database';
import { byDialect, sql } from '../../sql';

export async function findPolicyDefinition(reader: Reader, name: string): Promise<PolicyDefinition | undefined> {
  const row = await first<{ definition: string }>(reader, sql`select definition from policies where id = ${name}`);
  return row && JSON.parse(row.definition);
}

const FOR_KEY_SHARE = byDialect({ sqlite: '', postgres: 'for key share' });

/** Call before checking that a policy exists, to give it to something. It then cannot be deleted before the commit. */
export async function holdPolicy(tx: Transaction, name: string): Promise<void> {
  await tx.all(sql`select id from policies where id = ${name} ${FOR_KEY_SHARE}`);
}

export async function deletePolicyDefinition(tx: Transaction, name: string): Promise<PolicyDefinition | undefined> {
  const row = await first<{ definition: string }>(
    tx,
    sql`delete from policies where id = ${name} returning definition`,
  );
  return row && JSON.parse(row.definition);
}

/** A few of the endpoints, tenants and policies that name this policy, in words. */
export async function usersOfPolicy(reader: Reader, name: string): Promise<string[]> {
  const [endpoints, tenants, policies] = await Promise.all([
    reader.all<{ id: string }>(sql`select id from endpoints where policy = ${name} and status <> 'deleted' limit 3`),
    reader.all<{ id: string }>(
      sql`select id from tenants where default_policy = ${name} and deleted_at is null limit 3`,
    ),
    reader.all<{ id: string; definition: string }>(sql`select id, definition from policies`),
  ]);
  const heirs = policies.filter(({ definition }) => JSON.parse(definition).extends === name).slice(0, 3);
  return [
    ...endpoints.map(({ id }) => `the endpoint ${id}`),
    ...tenants.map(({ id }) => `the tenant ${id}`),
    ...heirs.map(({ id }) => `the policy ${id}`),
  ];
}

/** A deleted endpoint's row stays for the log, and must name a policy that exists. */
export function releaseDeletedEndpoints(tx: Transaction, name: string): void {
  const deleted = sql`status = 'deleted' and policy = ${name}`;
  tx.run(sql`
    update endpoint_queues set revision = ${newId('rev')} where endpoint_id in (select id from endpoints where ${deleted})`);
  tx.run(sql`update endpoints set policy = 'standard' where ${deleted}`);
}
