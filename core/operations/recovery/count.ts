import type { Endpoint } from '../../domain/endpoint/endpoint';
import { type Criteria, shouldResume } from '../../domain/recovery/recovery';
import { readQueues } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';
import { type Chosen, chooseNext, nextEndpoints, ROWS_IN_A_STEP } from './selection';
import { inTenantTurn } from './tenant-turns';

/** What a recovery would do if it started now. */
export interface RecoveryCount {
  /** The events to send. */
  total: number;
  /** The deliveries that wait to retry. */
  pending: number;
  /** The other pending deliveries, which need no recovery. */
  queued: number;
  /** When the oldest of `total` and `pending` was made. */
  oldest_at: number | null;
  /** The endpoints that have any of `total`, and how many of those are ordered. */
  endpoints: number;
  ordered_endpoints: number;
  resumed_endpoints: number;
  skipped_endpoints: number;
}

const COUNTED_AS = { replay: 'total', send: 'total', retry: 'pending', leave: 'queued' } as const;

/** Counts in the same short steps in which a recovery sends, and takes no lock. */
export async function countRecovery(store: Store, criteria: Criteria): Promise<RecoveryCount> {
  const count: RecoveryCount = {
    total: 0,
    pending: 0,
    queued: 0,
    oldest_at: null,
    endpoints: 0,
    ordered_endpoints: 0,
    resumed_endpoints: 0,
    skipped_endpoints: 0,
  };
  const withPending = { ...criteria, include_pending: true };
  const choose = (endpoint: Endpoint, after: string, limit: number) =>
    chooseNext(store, withPending, endpoint, after, limit);

  async function countEndpoint(endpoint: Endpoint, firstPage: Chosen): Promise<void> {
    const totalBefore = count.total;
    for (let page = firstPage; ;) {
      for (const { action, at } of page.choices) {
        count[COUNTED_AS[action]]++;
        if (action !== 'leave') count.oldest_at = Math.min(at, count.oldest_at ?? at);
      }
      const { next } = page;
      if (next === null) break;
      page = await inTenantTurn(criteria.tenant_id, () => choose(endpoint, next, ROWS_IN_A_STEP));
    }
    if (count.total === totalBefore) return;
    count.endpoints++;
    if (endpoint.settings.ordered) count.ordered_endpoints++;
  }

  /** An endpoint that is named is counted whatever its status, so that people can look before they resume it. */
  async function startGroup(afterId: string) {
    const { ids, last } = await nextEndpoints(store, criteria, afterId);
    const endpoints = [...(await readQueues(store, store.db, ids)).values()].map((view) => view.endpoint);
    const included = endpoints.filter(
      (it) => it.status === 'active' || criteria.endpoint_id || shouldResume(criteria, it),
    );
    count.resumed_endpoints += included.filter((it) => shouldResume(criteria, it)).length;
    count.skipped_endpoints += endpoints.length - included.length;
    const share = Math.ceil(ROWS_IN_A_STEP / included.length);
    return { included, pages: await Promise.all(included.map((it) => choose(it, '', share))), last };
  }

  for (let afterId: string | null = ''; afterId !== null;) {
    const from: string = afterId;
    const { included, pages, last } = await inTenantTurn(criteria.tenant_id, () => startGroup(from));
    for (const [at, endpoint] of included.entries()) await countEndpoint(endpoint, pages[at]!);
    afterId = last;
  }
  return count;
}
