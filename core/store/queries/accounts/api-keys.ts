import { hash } from 'node:crypto';
import type { Role } from '../../../domain/actor';
import { newId } from '../../../domain/ids';
import { first, type Reader, type Transaction } from '../../database';
import { byId, limitOf, olderThanCursor, type Page, pageOf, type PageRequest } from '../page';
import { allOf, equals, FOR_UPDATE, isOneOf, sql } from '../../sql';

export interface ApiKey {
  id: string;
  name: string | null;
  role: Role;
  tenant_id: string | null;
  scopes: string[];
  hash: string;
  /** A portal link or, with no tenant, a session: it expires, owns no endpoint, and is not listed. */
  portal: 0 | 1;
  read_only: 0 | 1;
  expires_at: number | null;
  revoked_at: number | null;
}

type Row = Omit<ApiKey, 'scopes'> & { scopes: string };

/** Deleting a tenant revokes its keys, and revoking all its links those issued before, with no write to their rows. */
const REVOKED_BY_TENANT = sql`(
  select coalesce(deleted_at, case when portal = 1 and links_revoked_at > issued_after then links_revoked_at end)
  from tenants where tenants.id = api_keys.tenant_id)`;

const SELECT = sql`
  select id, display_name as name, role, tenant_id, scopes, hash, portal, read_only, expires_at,
    coalesce(revoked_at, ${REVOKED_BY_TENANT}) as revoked_at
  from api_keys`;

const fromRow = (row: Row): ApiKey => ({ ...row, scopes: JSON.parse(row.scopes) });

/** Keys are 256 random bits, so a fast hash is enough. */
export const hashKey = (key: string) => hash('sha256', key);

export async function findKeysByHash(reader: Reader, hashes: string[]): Promise<ApiKey[]> {
  return (await reader.all<Row>(sql`${SELECT} where hash ${isOneOf(hashes)}`)).map(fromRow);
}

async function findAnyKey(reader: Reader, id: string, lock = sql``): Promise<ApiKey | undefined> {
  const row = await first<Row>(reader, sql`${SELECT} where id = ${id} ${lock}`);
  return row && fromRow(row);
}

/** Does not find a portal link or a session. */
export async function findKey(reader: Reader, id: string): Promise<ApiKey | undefined> {
  const key = await findAnyKey(reader, id);
  return key?.portal ? undefined : key;
}

export const findKeyOrLink = (reader: Reader, id: string) => findAnyKey(reader, id);
export const lockKey = (tx: Transaction, id: string) => findAnyKey(tx, id, FOR_UPDATE);

/** A link keeps the tenant's `links_revoked_at` from when it was issued. That only grows, whatever the clocks say. */
export function revokePortalLinksOf(tx: Transaction, tenantId: string, now: number): void {
  tx.run(sql`
    update tenants set links_revoked_at = case when links_revoked_at < ${now} then ${now} else links_revoked_at + 1 end
    where id = ${tenantId}`);
}

export async function listKeys(reader: Reader, tenantId: string | null, page: PageRequest): Promise<Page<ApiKey>> {
  const rows = await reader.all<Row>(sql`
    ${SELECT} where portal = 0 and ${allOf(equals('tenant_id', tenantId), olderThanCursor(page))}
    order by id desc ${limitOf(page)}`);
  return pageOf(rows.map(fromRow), page, byId);
}

/**
 * The endpoints that the key owns carry its life and scopes in every process's cache, so they are revised too.
 * `alert_at` is when the key ends, until its endpoints have been alerted of that.
 */
export function saveKey(tx: Transaction, key: ApiKey): void {
  tx.run(sql`
    insert into api_keys values (
      ${key.id}, ${key.name}, ${key.role}, ${key.tenant_id}, ${JSON.stringify(key.scopes)}, ${key.hash},
      ${key.portal}, ${key.read_only}, ${key.expires_at}, ${key.revoked_at},
      ${key.portal ? null : (key.revoked_at ?? key.expires_at)},
      coalesce((select links_revoked_at from tenants where id = ${key.tenant_id}), 0)
    ) on conflict (id) do update set display_name = excluded.display_name, scopes = excluded.scopes,
      hash = excluded.hash, expires_at = excluded.expires_at, revoked_at = excluded.revoked_at,
      alert_at = case
        when coalesce(api_keys.revoked_at, api_keys.expires_at, -1) = coalesce(excluded.alert_at, -1) then api_keys.alert_at
        else excluded.alert_at end`);
  tx.run(sql`
    update endpoint_queues set revision = ${newId('rev')}
    where endpoint_id in (select id from endpoints where owner_key_id = ${key.id})`);
}
