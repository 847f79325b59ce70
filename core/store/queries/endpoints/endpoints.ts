import { parseExactJson, stringifyExactJson } from '../../../domain/json/exact-json';
import type { Endpoint, EndpointSettings, EndpointStatus, Subscription } from '../../../domain/endpoint/endpoint';
import { isPulled } from '../../../domain/endpoint/pull';
import type { Cipher } from '../../cipher';
import { first, type Reader, type Transaction } from '../../database';
import { sealedIfCurrent } from '../../encryption-key';
import { leading, unindexed } from '../../index-choice';
import { limitOf, olderThanCursor, type Page, pageOf, type PageRequest } from '../page';
import { allOf, equals, isOneOf, type Sql, sql } from '../../sql';

interface SubscriptionRow {
  id: string;
  settings: string;
  owner_scopes: string | null;
  owner_expires_at: number | null;
  owner_revoked_at: number | null;
}

type Row = SubscriptionRow &
  Omit<Endpoint, keyof Subscription | 'receiver' | 'locked' | 'updated_at'> & {
    updated_at: number | null;
    locked: number;
    sealed_receiver: string;
  };

const withOwner = (columns: Sql) => sql`
  select ${columns}, k.scopes as owner_scopes, k.expires_at as owner_expires_at, k.revoked_at as owner_revoked_at
  from endpoints e left join api_keys k on k.id = e.owner_key_id`;

function subscriptionFrom({ id, settings, owner_scopes, owner_expires_at, owner_revoked_at }: SubscriptionRow) {
  const owner = owner_scopes && {
    scopes: JSON.parse(owner_scopes),
    expires_at: owner_expires_at,
    revoked_at: owner_revoked_at,
  };
  const stored = parseExactJson(settings) as EndpointSettings;
  // Release 0.1.0 stored no tags.
  return { id, settings: { ...stored, tags: stored.tags ?? null }, owner: owner || null } satisfies Subscription;
}

export async function loadEndpoints(reader: Reader, cipher: Cipher, ids: string[]): Promise<Endpoint[]> {
  const rows = await reader.all<Row>(sql`${withOwner(sql`e.*`)} where e.id ${isOneOf(ids)}`);
  return rows.map((row) => ({
    ...subscriptionFrom(row),
    ...(row.serial_id !== row.id && { serial_id: row.serial_id }),
    tenant_id: row.tenant_id,
    status: row.status,
    disabled_reason: row.disabled_reason,
    locked: row.locked === 1,
    epoch: row.epoch,
    status_changed_at: row.status_changed_at,
    ...(row.updated_at !== null && { updated_at: row.updated_at }),
    policy: row.policy,
    owner_key_id: row.owner_key_id,
    receiver: JSON.parse(cipher.open(row.sealed_receiver, row.id)),
  }));
}

export async function loadSubscriptions(reader: Reader, tenantId: string): Promise<Subscription[]> {
  const lead = leading('e.tenant_id', tenantId);
  const rows = await reader.all<SubscriptionRow>(sql`
    ${withOwner(sql`e.id, e.settings`)} where ${lead.condition} and e.status <> 'deleted'
    order by ${lead.order(sql`asc`)} e.serial_id`);
  return rows.map(subscriptionFrom);
}

/** `shownUrl` is the URL without its password, for searching. */
export function writeEndpoint(tx: Transaction, cipher: Cipher, endpoint: Endpoint, shownUrl: string): void {
  const { id, settings } = endpoint;
  // A deleted endpoint's uid is free again.
  const uid = endpoint.status === 'deleted' ? null : (settings.uid ?? null);
  const searchText = `${id} ${shownUrl} ${settings.description}${uid ? ` ${uid}` : ''}`;
  tx.run(sql`
    insert into endpoints (
      id, serial_id, tenant_id, status, disabled_reason, locked, epoch, status_changed_at, policy, owner_key_id, settings,
      uid, updated_at, search_text, is_pulled, sealed_receiver
    ) values (
      ${id}, ${endpoint.serial_id ?? id},
      ${endpoint.tenant_id}, ${endpoint.status}, ${endpoint.disabled_reason}, ${Number(endpoint.locked)},
      ${endpoint.epoch}, ${endpoint.status_changed_at}, ${endpoint.policy}, ${endpoint.owner_key_id},
      ${stringifyExactJson(settings)}, ${uid}, ${endpoint.updated_at ?? null}, ${searchText.toLowerCase()},
      ${Number(isPulled(endpoint))}, ${sealedIfCurrent(cipher, JSON.stringify(endpoint.receiver), id)}
    ) on conflict (id) do update set status = excluded.status, disabled_reason = excluded.disabled_reason,
      locked = excluded.locked, epoch = excluded.epoch, status_changed_at = excluded.status_changed_at,
      policy = excluded.policy, owner_key_id = excluded.owner_key_id, settings = excluded.settings,
      uid = excluded.uid, updated_at = excluded.updated_at, search_text = excluded.search_text,
      is_pulled = excluded.is_pulled, sealed_receiver = excluded.sealed_receiver`);
}

export async function countEndpoints(reader: Reader, tenantId: string): Promise<{ active: number; inactive: number }> {
  const counts = await first<{ active: number; total: number }>(
    reader,
    sql`
      select count(case when status = 'active' then 1 end) as active, count(*) as total from endpoints
      where tenant_id = ${tenantId} and status <> 'deleted'`,
  );
  return { active: counts!.active, inactive: counts!.total - counts!.active };
}

/** An id stays taken while its deleted endpoint, or a delivery of a deleted tenant's, is still stored. */
export async function isEndpointIdTaken(reader: Reader, id: string): Promise<boolean> {
  const found = await Promise.all([
    first(reader, sql`select id from endpoints where id = ${id}`),
    first(reader, sql`select id from deliveries where endpoint_id = ${id} limit 1`),
  ]);
  return found.some(Boolean);
}

export async function endpointIdOfUid(reader: Reader, tenantId: string, uid: string): Promise<string | undefined> {
  const query = sql`select id from endpoints where uid = ${uid} and tenant_id = ${tenantId}`;
  return (await first<{ id: string }>(reader, query))?.id;
}

export interface EndpointFilter {
  tenantId: string | null;
  status?: EndpointStatus | undefined;
  /** Disabled, or active with a streak of failures or an owner key that has ended. */
  needsAttention?: boolean | undefined;
  text?: string | undefined;
}

const NEEDING_ATTENTION = sql`id in (
  select id from endpoints where status = 'disabled'
  union all select endpoint_id from endpoint_queues where failing_since is not null
  union all select e.id from api_keys k cross join endpoints e where k.portal = 0 and k.alert_at is null and coalesce(k.revoked_at, k.expires_at) is not null
    and e.owner_key_id = k.id
) and status <> 'paused'`;

export async function listEndpointIds(
  reader: Reader,
  filter: EndpointFilter,
  page: PageRequest,
): Promise<Page<{ id: string; serial_id: string }>> {
  const pattern = filter.text && `%${filter.text.toLowerCase().replace(/[!%_]/g, '!$&')}%`;
  const lead = filter.tenantId ? leading('tenant_id', filter.tenantId) : leading('status', filter.status);
  // Few need attention, so it is cheaper to find them all and sort them than to walk all endpoints in order.
  const order = filter.needsAttention ? unindexed('serial_id') : sql`${lead.order()} serial_id`;
  const conditions = allOf(
    lead.condition,
    filter.status ? !!filter.tenantId && equals('status', filter.status) : sql`status <> 'deleted'`,
    filter.needsAttention && NEEDING_ATTENTION,
    !!pattern && sql`search_text like ${pattern} escape '!'`,
    olderThanCursor(page, 'serial_id'),
  );
  return pageOf(
    await reader.all(
      sql`select id, serial_id from endpoints where ${conditions} order by ${order} desc ${limitOf(page)}`,
    ),
    page,
    (row) => row.serial_id,
  );
}
