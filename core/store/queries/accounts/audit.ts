import type { Action } from '../../../domain/actions';
import type { Actor } from '../../../domain/actor';
import type { Reader, Table, Transaction } from '../../database';
import { allOf, equals, sql } from '../../sql';
import { fittingPage } from '../fitting-page';
import { limitOf, type Page, pageOf, type PageRequest, splitKey } from '../page';

export interface AuditEntry {
  id: string;
  at: number;
  actor_type: Actor['type'];
  actor_id: string | null;
  actor_name: string | null;
  actor_role: Actor['role'];
  action: Action;
  target_id: string;
  tenant_id: string | null;
  /** JSON text, with secrets masked. */
  old_values: string | null;
  new_values: string | null;
}

const AUDIT_ENTRIES: Table<AuditEntry> = {
  name: 'audit_entries',
  columns: {
    id: 'text',
    at: 'bigint',
    actor_type: 'text',
    actor_id: 'text',
    actor_name: 'text',
    actor_role: 'text',
    action: 'text',
    target_id: 'text',
    tenant_id: 'text',
    old_values: 'text',
    new_values: 'text',
  },
};

export const insertAuditEntry = (tx: Transaction, entry: AuditEntry) => tx.insert(AUDIT_ENTRIES, [entry]);

export interface AuditFilter {
  tenant_id: string | null;
  target_id?: string | undefined;
  action?: Action | undefined;
  since?: number | undefined;
  until?: number | undefined;
}

export async function listAuditEntries(
  reader: Reader,
  { tenant_id, target_id, action, since, until }: AuditFilter,
  page: PageRequest,
): Promise<Page<AuditEntry>> {
  const after = page.after === undefined ? null : splitKey(page.after);
  const conditions = allOf(
    equals('tenant_id', tenant_id),
    equals('target_id', target_id),
    equals('action', action),
    since !== undefined && sql`at >= ${since}`,
    until !== undefined && sql`at <= ${until}`,
    after && sql`(at, id) < (${after[0]}, ${after[1]})`,
  );
  const source = sql`from audit_entries where ${conditions} order by at desc, id desc`;
  const fitting = await fittingPage(reader, page, ['old_values', 'new_values'], source);
  const rows = await reader.all<AuditEntry>(sql`select * ${source} ${limitOf(fitting)}`);
  return pageOf(rows, fitting, ({ at, id }) => `${at} ${id}`);
}
