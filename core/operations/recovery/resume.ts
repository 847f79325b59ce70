// A recovery with `resume` first resumes the endpoints that a rule disabled. Its request resumes the first of them, and
// its workflow any others, so the request does not take longer the more there are.
import type { Actor } from '../../domain/actor';
import { Problem } from '../../domain/problem';
import { type Criteria, type Recovery, type Resuming, shouldResume } from '../../domain/recovery/recovery';
import { listEndpointIds } from '../../store/queries/endpoints/endpoints';
import { readQueues } from '../../store/queries/endpoints/queues';
import { saveResuming } from '../../store/queries/recoveries/recoveries';
import type { Store } from '../../store/store';
import { editEndpoint } from '../endpoints/lock';
import { applyStatus } from '../endpoints/status';

export const RESUMED_IN_A_STEP = 20;

/** False if the endpoint stays as it is. Among many, one that cannot be resumed, as for its quota, is left out. */
async function resume(store: Store, actor: Actor, criteria: Criteria, id: string): Promise<boolean> {
  try {
    const { endpoint } = await editEndpoint(store, actor, 'endpoint.resumed', id, async (work, view, tenant) => {
      if (shouldResume(criteria, view.endpoint)) await applyStatus(work, view, tenant, actor, 'active');
    });
    return endpoint.status === 'active';
  } catch (error) {
    if (error instanceof Problem && criteria.endpoint_id === null) return false;
    throw error;
  }
}

async function nextDisabled({ db }: Store, { endpoint_id, tenant_id }: Criteria, after: string | undefined) {
  if (endpoint_id) return { rows: [{ id: endpoint_id }], last: null };
  return listEndpointIds(db, { tenantId: tenant_id, status: 'disabled' }, { limit: RESUMED_IN_A_STEP, after });
}

/** Resumes some endpoints. Gives how many, and where to go on from, which is null after the last. */
export async function resumeSome(store: Store, criteria: Criteria, { actor, after }: Resuming) {
  const { rows, last } = await nextDisabled(store, criteria, after);
  const ids = rows.map(({ id }) => id);
  let resumed = 0;
  for (const { endpoint } of (await readQueues(store, store.db, ids)).values()) {
    if (shouldResume(criteria, endpoint) && (await resume(store, actor, criteria, endpoint.id))) resumed++;
  }
  return { resumed, resuming: last === null ? null : { actor, after: last } };
}

/** Events go on being missed until their endpoint is resumed, so a period with no given end is extended to now. */
export async function continueResuming(store: Store, recovery: Recovery, from: Resuming): Promise<void> {
  const { resumed, resuming } = await resumeSome(store, recovery, from);
  const through = recovery.until === null ? Math.max(recovery.through, store.clock.now()) : recovery.through;
  await store.db.transaction(async (tx) => saveResuming(tx, { id: recovery.id, resuming, through }, resumed));
}
