import type { Recovery } from '../../client';
import { type ApiOptions, connect } from '../connect';
import { type ListOptions, printList } from '../terminal/listing';
import { print, shortTime, show } from '../terminal/output';

export function showRecovery(options: ApiOptions, recovery: Recovery): void {
  show(options, recovery, () => print(`${recovery.id} is ${recovery.status}: ${recovery.summary}`));
}

export async function list(
  endpointId: string | undefined,
  options: ApiOptions & ListOptions & { tenant?: string; status?: Recovery['status'] },
): Promise<void> {
  const { recoveries } = connect(options);
  const query = { tenant_id: options.tenant, status: options.status };
  const pages = (limit: number) =>
    endpointId ? recoveries.list(endpointId, { ...query, limit }) : recoveries.listAll({ ...query, limit });
  await printList(options, 'recoveries', pages, {
    RECOVERY: (recovery) => recovery.id,
    CREATED: (recovery) => shortTime(recovery.created_at),
    SINCE: (recovery) => shortTime(recovery.since),
    STATUS: (recovery) => recovery.status,
    REPLAYED: (recovery) => recovery.replayed,
    TOTAL: (recovery) => recovery.total,
    ARRIVED: (recovery) => recovery.arrived,
    FAILED: (recovery) => recovery.failed,
    PENDING: (recovery) => recovery.pending,
    FOR: (recovery) => recovery.endpoint_id ?? recovery.tenant_id ?? 'all tenants',
  });
}

export async function showOne(id: string, options: ApiOptions): Promise<void> {
  showRecovery(options, await connect(options).recoveries.get(id));
}

export async function cancel(id: string, options: ApiOptions): Promise<void> {
  showRecovery(options, await connect(options).recoveries.cancel(id));
}
