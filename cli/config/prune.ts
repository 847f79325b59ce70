import { type Hookline, HooklineError } from '../../client';
import { isBuiltInTenant } from '../../core/domain/principal';
import type { Sections } from './config-file';
import type { CurrentState } from './current-state';
import { basesFirst, type DesiredState } from './desired-state';
import type { Change, Kind } from './plan';

function deletion(kind: Kind, id: string, remove: (id: string) => Promise<unknown>): Change {
  const run = () =>
    remove(id).catch((error) => {
      if (!(error instanceof HooklineError && error.code === 'not_found')) throw error;
    });
  return { kind, id, action: 'delete', fields: [], run };
}

/** For each policy that something will use after the other changes, one such user in words. */
function policyUsers(desired: DesiredState, current: CurrentState, deleted: Change[]): Map<unknown, string> {
  const uses = new Map<string, string | null | undefined>();
  const note = (user: string, policy: string | null | undefined) => policy !== undefined && uses.set(user, policy);
  for (const { id, default_policy } of [...current.tenants.values(), ...desired.tenants])
    note(`tenant ${id}`, default_policy);
  for (const { id, policy } of [...current.endpoints.values(), ...desired.endpoints]) note(`endpoint ${id}`, policy);
  for (const { name, definition } of desired.policies) note(`policy ${name}`, definition.extends);
  for (const { kind, id } of deleted) uses.delete(`${kind} ${id}`);
  return new Map([...uses].map(([user, policy]) => [policy, `the ${user}`]));
}

/** Deletes what a section of the file does not list. A tenant that has an endpoint in the file counts as listed. */
export async function planDeletions(
  hookline: Hookline,
  sections: Sections,
  desired: DesiredState,
  current: CurrentState,
): Promise<Change[]> {
  function unlisted(section: keyof Sections, stored: Map<string, unknown>, listed: string[]): string[] {
    const kept = new Set(listed);
    return sections[section] ? [...stored.keys()].filter((id) => !kept.has(id)) : [];
  }
  const ids = (rows: { id: string }[]) => rows.map(({ id }) => id);
  const names = (rows: { name: string }[]) => rows.map(({ name }) => name);

  const listedTenants = [...ids(desired.tenants), ...desired.endpoints.map(({ tenant_id }) => tenant_id)];
  const tenants = new Set(unlisted('tenants', current.tenants, listedTenants).filter((id) => !isBuiltInTenant(id)));
  const endpoints = new Set([
    ...unlisted('endpoints', current.endpoints, ids(desired.endpoints)),
    ...ids([...current.endpoints.values()].filter(({ tenant_id }) => tenants.has(tenant_id))),
  ]);
  const deletions = [
    ...[...endpoints].map((id) => deletion('endpoint', id, hookline.endpoints.delete)),
    ...[...tenants].map((id) => deletion('tenant', id, hookline.tenants.delete)),
    ...unlisted('event_types', current.eventTypes, names(desired.eventTypes)).map((name) =>
      deletion('event type', name, hookline.eventTypes.delete),
    ),
  ];

  const users = policyUsers(desired, current, deletions);
  users.set((await hookline.me()).default_policy, 'HOOKLINE_DEFAULT_POLICY');
  const policies = unlisted('policies', current.policies, names(desired.policies)).flatMap((name) => {
    const { definition } = current.policies.get(name)!;
    return definition ? { name, definition } : [];
  });
  for (const { name } of basesFirst(policies).toReversed()) {
    const detail = `--prune would delete it, but ${users.get(name)} uses it`;
    const fault = users.has(name) && { code: 'in_use', detail, field: null };
    deletions.push({ ...deletion('policy', name, hookline.policies.delete), ...(fault && { fault }) });
  }
  return deletions;
}
