import type { Actor } from '../../domain/actor';
import { newId } from '../../domain/ids';
import { OPERATOR_TENANT, tenantNotFound } from '../../domain/principal';
import { invalid, Problem } from '../../domain/problem';
import { type Criteria, type Recovery, type Selection, shouldResume, WAKE_NOW } from '../../domain/recovery/recovery';
import { formatTime } from '../../domain/time';
import type { Reader } from '../../store/database';
import { lockTenantHeads } from '../../store/queries/accounts/tenants';
import { newestStoredAt } from '../../store/queries/recoveries/candidates';
import { countRunningRecoveries, insertRecovery } from '../../store/queries/recoveries/recoveries';
import type { Store } from '../../store/store';
import { endpointFor, tenantFor } from '../accounts/access';
import { change, requireRight } from '../change';
import { requireActive } from '../delivery/replay';
import { countRecovery, type RecoveryCount } from './count';
import { resumeSome } from './resume';

/** For each tenant, and as many again that span all tenants. */
export const MOST_RUNNING_RECOVERIES = 20;

type Optional<Fields> = { [Name in keyof Fields]?: Fields[Name] | null | undefined };

export type RecoveryRequest = { since: number } & Optional<{
  until: number;
  tenant_id: string;
  endpoint_id: string;
  event_types: string[];
  tag: string;
  select: Selection;
  include_pending: boolean;
  resume: boolean;
}>;

/** Also gives the endpoint, if one is named. */
async function readRequest(store: Store, actor: Actor, request: RecoveryRequest) {
  const { since, until = null, endpoint_id = null } = request;
  if (until !== null && until < since) throw invalid('until', 'must not be before since');
  const tenant_id = request.tenant_id ? await tenantFor(store, actor, request.tenant_id) : actor.tenant_id;
  const view = endpoint_id === null ? null : await endpointFor(store, { ...actor, tenant_id }, endpoint_id);
  const present = Math.max(store.clock.now(), await newestStoredAt(store.db));
  const criteria: Criteria = {
    tenant_id: view?.endpoint.tenant_id ?? tenant_id,
    endpoint_id,
    select: request.select ?? 'missed',
    since,
    until,
    through: Math.min(until ?? Infinity, present),
    event_types: request.event_types ?? null,
    scopes: actor.scopes,
    tag: request.tag ?? null,
    include_pending: request.include_pending ?? false,
    resume: request.resume ?? false,
  };
  return { criteria, endpoint: view?.endpoint };
}

async function requireRoom(reader: Reader, { tenant_id }: Criteria): Promise<void> {
  if ((await countRunningRecoveries(reader, tenant_id)) < MOST_RUNNING_RECOVERIES) return;
  const whose = tenant_id === null ? 'that span all tenants' : 'of this tenant';
  const detail = `${MOST_RUNNING_RECOVERIES} recoveries ${whose} are running, which is the limit. Cancel one, or wait for one to complete.`;
  throw new Problem('too_many_recoveries', detail);
}

export async function previewRecovery(store: Store, actor: Actor, request: RecoveryRequest): Promise<RecoveryCount> {
  return countRecovery(store, (await readRequest(store, actor, request)).criteria);
}

/** Begins to resume endpoints if asked, counts, and stores the recovery. Its workflow does the rest. */
export async function startRecovery(store: Store, actor: Actor, request: RecoveryRequest): Promise<Recovery> {
  requireRight(actor, 'recovery.started');
  const { criteria, endpoint } = await readRequest(store, actor, request);
  if (endpoint && !shouldResume(criteria, endpoint)) requireActive(endpoint);
  await requireRoom(store.db, criteria);
  // The request's idempotency key stands for the recovery, which is made only afterwards.
  const { idempotency: _key, ...resumer } = actor;
  const { resumed, resuming } = criteria.resume
    ? await resumeSome(store, criteria, { actor: resumer })
    : { resumed: 0, resuming: null };
  const { total } = await countRecovery(store, { ...criteria, resume: resuming !== null });

  return change(store, actor, 'recovery.started', async (tx, now) => {
    // The lock keeps two requests from both taking the last place.
    const owner = criteria.tenant_id ?? OPERATOR_TENANT;
    if ((await lockTenantHeads(tx, [owner])).length === 0) throw tenantNotFound(owner);
    await requireRoom(tx, criteria);
    const recovery: Recovery = {
      ...criteria,
      id: newId('rec', now),
      status: 'running',
      total,
      replayed: 0,
      retried: 0,
      untracked: 0,
      arrived: 0,
      failed: 0,
      cancelled: 0,
      retrying: 0,
      resumed_endpoints: resumed,
      resuming,
      skipped_endpoints: 0,
      visited_id: '',
      revisited_id: '',
      waiting_for: null,
      wake_at: WAKE_NOW,
      has_old_run: 0,
      ended_at: null,
    };
    insertRecovery(tx, recovery);
    tx.wake('recoveries');
    const { tenant_id, since, through, until: _, scopes: __, ...asked } = criteria;
    const after = { ...asked, since: formatTime(since), until: formatTime(through), total };
    return { result: recovery, target_id: recovery.id, tenant_id, after };
  });
}
