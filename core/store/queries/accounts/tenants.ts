import { newId } from '../../../domain/ids';
import { CATALOG_REVISION } from '../events/catalog';
import { first, type LockedRows, type Reader, type Table, type Transaction } from '../../database';
import { limitOf, type Page, pageOf, type PageRequest, splitKey } from '../page';
import { allOf, FOR_UPDATE, isOneOf, sql } from '../../sql';

export interface Tenant {
  id: string;
  name: string | null;
  contacts: { technical: string[]; admins: string[] };
  endpoint_quota: number;
  default_policy: string | null;
  created_at: number;
}

type Row = Omit<Tenant, 'contacts'> & { contacts: string };

const SELECT = sql`
  select id, display_name as name, contacts, endpoint_quota, default_policy, created_at
  from tenants where deleted_at is null`;

const fromRow = (row: Row): Tenant => ({ ...row, contacts: JSON.parse(row.contacts) });

export async function findTenant(reader: Reader, id: string, lock = sql``): Promise<Tenant | undefined> {
  const row = await first<Row>(reader, sql`${SELECT} and id = ${id} ${lock}`);
  return row && fromRow(row);
}

export const lockTenant = (tx: Transaction, id: string) => findTenant(tx, id, FOR_UPDATE);

export async function listTenants(reader: Reader, page: PageRequest): Promise<Page<Tenant>> {
  const after = page.after === undefined ? null : splitKey(page.after);
  const rows = await reader.all<Row>(sql`
    ${SELECT} and ${allOf(after && sql`(created_at, id) < (${after[0]}, ${after[1]})`)}
    order by created_at desc, id desc ${limitOf(page)}`);
  return pageOf(rows.map(fromRow), page, (tenant) => `${tenant.created_at} ${tenant.id}`);
}

/** False when the id is taken. */
export async function insertTenant(tx: Transaction, tenant: Tenant): Promise<boolean> {
  const { id, name, contacts, endpoint_quota, default_policy, created_at } = tenant;
  const inserted = await tx.all(sql`
    insert into tenants values (
      ${id}, ${name}, ${JSON.stringify(contacts)}, ${endpoint_quota}, ${default_policy}, ${newId('rev')}, 0,
      ${created_at}, null
    ) on conflict do nothing returning id`);
  return inserted.length > 0;
}

export function updateTenant(tx: Transaction, { id, name, contacts, endpoint_quota, default_policy }: Tenant): void {
  tx.run(sql`
    update tenants set display_name = ${name}, contacts = ${JSON.stringify(contacts)},
      endpoint_quota = ${endpoint_quota}, default_policy = ${default_policy}
    where id = ${id}`);
}

/** Call when something changes that decides which of the tenant's endpoints an event matches. */
export function reviseTenant(tx: Transaction, id: string): void {
  tx.run(sql`update tenants set revision = ${newId('rev')} where id = ${id}`);
}

/** What publishing needs of a tenant. */
export interface TenantHead {
  id: string;
  last_seq: number;
  revision: string;
  catalog_revision: string;
}

const HEADS: LockedRows = {
  table: 'tenants',
  key: 'id',
  query: (ids) => sql`
    select id, last_seq, revision, ${CATALOG_REVISION} from tenants
    where id ${isOneOf(ids)} and deleted_at is null order by id ${FOR_UPDATE}`,
};

export const lockTenantHeads = (tx: Transaction, ids: string[]) => tx.lock<TenantHead>(HEADS, ids);

export const TENANT_SEQUENCES: Table<Pick<TenantHead, 'id' | 'last_seq'>> = {
  name: 'tenants',
  columns: { id: 'text', last_seq: 'bigint' },
};
