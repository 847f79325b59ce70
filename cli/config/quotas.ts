import { DEFAULT_QUOTA, inactiveLimitOf } from '../../core/domain/endpoint/quota';
import type { CurrentState } from './current-state';
import type { DesiredState } from './desired-state';
import { type Change, inStages } from './plan';

/** Gives a fault to each change for which the endpoint's tenant will have no room when its turn comes. */
export function checkQuotas(changes: Change[], desired: DesiredState, current: CurrentState): void {
  const quotas = new Map<string, number>();
  for (const { id, endpoint_quota } of [...current.tenants.values(), ...desired.tenants])
    if (endpoint_quota !== undefined) quotas.set(id, Number(endpoint_quota));
  const counts = new Map<string, { active: number; inactive: number }>();
  const countOf = (id: string) => counts.get(id) ?? counts.set(id, { active: 0, inactive: 0 }).get(id)!;
  const groupOf = (status?: string | null) => ((status ?? 'active') === 'active' ? 'active' : 'inactive');
  for (const { tenant_id, status } of current.endpoints.values()) countOf(tenant_id)[groupOf(status)]++;

  const endpoints = new Map(desired.endpoints.map((endpoint) => [endpoint.id, endpoint]));
  for (const change of inStages(changes).flat()) {
    const { kind, id, action, fields, fault } = change;
    if (kind !== 'endpoint' || fault || (action !== 'create' && !fields.includes('status'))) continue;
    const { tenant_id, status } = endpoints.get(id)!;
    const count = countOf(tenant_id);
    const quota = quotas.get(tenant_id) ?? DEFAULT_QUOTA;
    const refuse = (limit: string) => {
      const detail = `The tenant ${tenant_id} has no room for it within its ${limit}: raise its endpoint_quota`;
      change.fault = { code: 'endpoint_quota_exceeded', detail, field: null };
    };
    if (groupOf(status) === 'active' && count.active >= quota) refuse(`quota of ${quota} active endpoints`);
    else if (action === 'create' && count.inactive >= inactiveLimitOf(quota))
      refuse(`limit of ${inactiveLimitOf(quota)} paused or disabled endpoints`);
    else {
      if (action === 'update') count[groupOf(current.endpoints.get(id)!.status)]--;
      count[groupOf(status)]++;
    }
  }
}
