import type { Delivery } from '../../../domain/delivery/delivery';
import { first, type Reader } from '../../database';
import { sql, unionAll } from '../../sql';
import { byId, limitOf, type Page, pageOf, type PageRequest } from '../page';
import { chooseIndex, type DeliveryFilter, rangesOf, remainderOf } from './delivery-filter';
import { listTaggedDeliveries } from './tagged-deliveries';

async function tenantOfEndpoint(reader: Reader, id: string): Promise<string | undefined> {
  return (await first<{ tenant_id: string }>(reader, sql`select tenant_id from endpoints where id = ${id}`))?.tenant_id;
}

/** Newest first. With a tag, the newest event's deliveries first. */
export async function listDeliveries(
  reader: Reader,
  given: DeliveryFilter,
  page: PageRequest,
): Promise<Page<Delivery>> {
  const owner = given.endpoint_id === undefined ? undefined : await tenantOfEndpoint(reader, given.endpoint_id);
  const filter = { ...given, tenant_id: given.tenant_id ?? owner };
  // Or all of another tenant's endpoint would be read, to find nothing.
  if (owner !== undefined && owner !== filter.tenant_id) return { rows: [], last: null };
  if (filter.tag !== undefined) return listTaggedDeliveries(reader, { ...filter, tag: filter.tag }, page);

  const index = await chooseIndex(reader, filter);
  // One statement reads every range, so a delivery whose status changes meanwhile is listed exactly once.
  const newestOfEach = rangesOf(index, filter, page.after).map(
    (range) => sql`
      select * from deliveries d where ${range.condition} and ${remainderOf(index, filter)}
      order by ${range.newestFirst} ${limitOf(page)}`,
  );
  const rows = await reader.all<Delivery>(unionAll(newestOfEach));
  return pageOf(
    rows.toSorted((a, b) => (a.id < b.id ? 1 : -1)),
    page,
    byId,
  );
}

/** The newest delivery with this status, if any was made since `since`. */
export async function newestDelivery(
  reader: Reader,
  endpointId: string,
  status: DeliveryFilter['status'],
  since: number,
) {
  const [newest] = (await listDeliveries(reader, { endpoint_id: endpointId, status, since }, { limit: 1 })).rows;
  return newest;
}
