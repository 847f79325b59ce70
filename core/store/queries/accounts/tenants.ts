import { newId } from '../../../domain/ids';
import { CATALOG_REVISION } from '../events/catalog';
import { type LockedRows, type Reader, type Table, type Transaction } from '../../database';
import { limitOf, type Page, pageOf, type PageRequest, splitKey } from '../page';
import { allOf, FOR_UPDATE, isOneOf, type Sql, sql } from '../../sql';

export interface Tenant {
  id: string;
  name: string | null;
  /** A second name that can change, unique among tenants. */
  uid: string | null;
  metadata: Record<string, string>;
  /** Svix's API stores it and gives it back. As on Svix's open server, it limits nothing. */
  throttle_rate: number | null;
  contacts: { technical: string[]; admins: string[] };
  endpoint_quota: number;
  default_policy: string | null;
  created_at: number;
  /** Null until it is first changed. */
  updated_at: number | null;
}

type Row = Omit<Tenant, 'contacts' | 'metadata'> & { contacts: string; metadata: string };

/** `rest` is a condition, with any order, limit or lock after it. */
export async function selectTenants(reader: Reader, rest: Sql): Promise<Tenant[]> {
  const rows = await reader.all<Row>(sql`
    select id, display_name as name, uid, metadata, throttle_rate, contacts, endpoint_quota, default_policy, created_at,
      updated_at
    from tenants where deleted_at is null and ${rest}`);
  return rows.map((row) => ({ ...row, contacts: JSON.parse(row.contacts), metadata: JSON.parse(row.metadata) }));
}

export async function findTenant(reader: Reader, id: string, lock = sql``): Promise<Tenant | undefined> {
  return (await selectTenants(reader, sql`id = ${id} ${lock}`))[0];
}

export async function findTenantIdsByUid(reader: Reader, uids: string[]): Promise<Map<string, string>> {
  const rows = await reader.all<{ id: string; uid: string }>(
    sql`select id, uid from tenants where uid ${isOneOf(uids)}`,
  );
  return new Map(rows.map(({ id, uid }) => [uid, id]));
}

export const lockTenant = (tx: Transaction, id: string) => findTenant(tx, id, FOR_UPDATE);

export async function listTenants(reader: Reader, page: PageRequest): Promise<Page<Tenant>> {
  const after = page.after === undefined ? null : splitKey(page.after);
  const isOlder = allOf(after && sql`(created_at, id) < (${after[0]}, ${after[1]})`);
  const rows = await selectTenants(reader, sql`${isOlder} order by created_at desc, id desc ${limitOf(page)}`);
  return pageOf(rows, page, (tenant) => `${tenant.created_at} ${tenant.id}`);
}

/** False when the id or the uid is taken. */
export async function insertTenant(tx: Transaction, tenant: Tenant): Promise<boolean> {
  const { id, name, uid, metadata, throttle_rate, contacts, endpoint_quota, default_policy, created_at } = tenant;
  const inserted = await tx.all(sql`
    insert into tenants (
      id, display_name, uid, metadata, throttle_rate, contacts, endpoint_quota, default_policy, revision, last_seq,
      created_at
    ) values (
      ${id}, ${name}, ${uid}, ${JSON.stringify(metadata)}, ${throttle_rate}, ${JSON.stringify(contacts)},
      ${endpoint_quota}, ${default_policy}, ${newId('rev')}, 0, ${created_at}
    ) on conflict do nothing returning id`);
  return inserted.length > 0;
}

export function updateTenant(tx: Transaction, tenant: Tenant): void {
  const { id, name, uid, metadata, throttle_rate, contacts, endpoint_quota, default_policy, updated_at } = tenant;
  tx.run(sql`
    update tenants set display_name = ${name}, uid = ${uid}, metadata = ${JSON.stringify(metadata)},
      throttle_rate = ${throttle_rate}, contacts = ${JSON.stringify(contacts)}, endpoint_quota = ${endpoint_quota},
      default_policy = ${default_policy}, updated_at = ${updated_at}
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
