import { DEFAULT_TENANT, OPERATOR_TENANT } from '../../../domain/principal';
import type { Recovery } from '../../../domain/recovery/recovery';
import type { Reader } from '../../database';
import { leading } from '../../index-choice';
import { allOf, equals, sql } from '../../sql';
import { selectTenants, type Tenant } from '../accounts/tenants';
import { EVENT_TYPE_TEXTS, type EventType } from '../events/event-types';
import { fittingPage } from '../fitting-page';
import { findRecoveries } from '../recoveries/recoveries';
import { inOrder, isBeyond, merged, type Slice } from './slice';

const IS_IN_USE = sql`(
  id not in (${DEFAULT_TENANT}, ${OPERATOR_TENANT})
  or exists (select 1 from endpoints e where e.tenant_id = tenants.id and e.status <> 'deleted'))`;

/** By age. The two tenants that always exist are left out while they have no endpoint. */
export function sliceTenants(reader: Reader, slice: Slice<Pick<Tenant, 'created_at' | 'id'>>): Promise<Tenant[]> {
  const position = isBeyond(slice, 'created_at, id', (key) => sql`${key.created_at}, ${key.id}`);
  return selectTenants(reader, sql`${allOf(IS_IN_USE, position)} ${inOrder(slice, 'created_at', 'id')}`);
}

/** By `serial_id`. */
export async function sliceEndpointIds(reader: Reader, tenantId: string, slice: Slice<string>): Promise<string[]> {
  const position = isBeyond(slice, 'serial_id', (key) => sql`${key}`);
  const rows = await reader.all<{ id: string }>(sql`
    select id from endpoints where ${allOf(leading('tenant_id', tenantId).condition, position)} and status <> 'deleted'
    ${inOrder(slice, 'tenant_id', 'serial_id')}`);
  return rows.map(({ id }) => id);
}

/** By name. `isCut` says that fewer than the limit were read because they are large. */
export async function sliceEventTypes(
  reader: Reader,
  { archived, flagged }: { archived: boolean; flagged: boolean },
  slice: Slice<string>,
): Promise<{ rows: EventType[]; isCut: boolean }> {
  const source = sql`from event_types where ${allOf(
    !archived && sql`archived = 0`,
    !flagged && sql`feature_flag is null`,
    isBeyond(slice, 'id', (key) => sql`${key}`),
  )} order by id ${slice.direction === 'asc' ? sql`asc` : sql`desc`}`;
  const { limit } = await fittingPage(reader, slice, EVENT_TYPE_TEXTS, source);
  const rows = await reader.all<EventType>(sql`select * ${source} limit ${limit + 1}`);
  return { rows: rows.slice(0, limit), isCut: rows.length > limit };
}

/** By id. */
export async function sliceRecoveries(
  reader: Reader,
  filter: { tenantId: string | null; status?: Recovery['status'] | undefined; select?: string | undefined },
  slice: Slice<string>,
): Promise<Recovery[]> {
  const conditions = allOf(
    equals('tenant_id', filter.tenantId),
    equals('status', filter.status),
    equals('selection', filter.select),
    isBeyond(slice, 'id', (key) => sql`${key}`),
  );
  const rows = await reader.all<{ id: string }>(
    sql`select id from recoveries where ${conditions} ${inOrder(slice, 'id')}`,
  );
  return merged(
    slice,
    await findRecoveries(
      reader,
      rows.map(({ id }) => id),
    ),
    ({ id }) => id,
  );
}
