import type { PolicyDefinition } from '../../../domain/policy/definition';
import { first, type Reader } from '../../database';
import { sql } from '../../sql';

export async function findPolicyDefinition(reader: Reader, name: string): Promise<PolicyDefinition | undefined> {
  const row = await first<{ definition: string }>(reader, sql`select definition from policies where id = ${name}`);
  return row && JSON.parse(row.definition);
}
