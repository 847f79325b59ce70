import type { Reader } from '../../database';
import { sql } from '../../sql';

/** The names of the policies that a tenant's endpoints have. */
export async function policiesInUse(reader: Reader, tenantId: string): Promise<string[]> {
  const rows = await reader.all<{ policy: string }>(
    sql`select distinct policy from endpoints where tenant_id = ${tenantId} and status <> 'deleted'`,
  );
  return rows.map((row) => row.policy);
}
