import { LRUCache } from 'lru-cache';
import type { Endpoint, Subscription } from '../domain/endpoint/endpoint';
import type { EndpointQueue } from '../domain/endpoint/queue';
import type { Cipher } from './cipher';
import type { Reader } from './database';
import { loadEndpoints, loadSubscriptions } from './queries/endpoints/endpoints';
import type { TenantHead } from './queries/accounts/tenants';

const MOST_ENDPOINTS = 20_000;
/** A larger endpoint counts as several. */
const USUAL_ENDPOINT_BYTES = 2048;
const MOST_SUBSCRIPTIONS = 100_000;

/**
 * Decrypted endpoints and tenants' subscriptions. Each entry is checked against a revision that the caller has just
 * read, in the row that it locks anyway, so a change made by any process is seen before the next attempt.
 */
export class EndpointCache {
  private readonly endpoints = new LRUCache<string, { revision: string; endpoint: Endpoint }>({
    maxSize: MOST_ENDPOINTS,
    sizeCalculation: ({ endpoint }) => Math.ceil(JSON.stringify(endpoint).length / USUAL_ENDPOINT_BYTES),
  });
  private readonly tenants = new LRUCache<string, { revision: string; subscriptions: Subscription[] }>({
    maxSize: MOST_SUBSCRIPTIONS,
    sizeCalculation: ({ subscriptions }) => subscriptions.length + 1,
  });

  constructor(private readonly cipher: Cipher) {}

  async ofQueues(reader: Reader, queues: EndpointQueue[]): Promise<Map<string, Endpoint>> {
    const found = new Map<string, Endpoint>();
    const stale = new Map<string, string>();
    for (const { endpoint_id, revision } of queues) {
      const cached = this.endpoints.get(endpoint_id);
      if (cached?.revision === revision) found.set(endpoint_id, cached.endpoint);
      else stale.set(endpoint_id, revision);
    }
    if (stale.size === 0) return found;
    for (const endpoint of await loadEndpoints(reader, this.cipher, [...stale.keys()])) {
      this.endpoints.set(endpoint.id, { revision: stale.get(endpoint.id)!, endpoint });
      found.set(endpoint.id, endpoint);
    }
    return found;
  }

  /** The subscriptions that were last read, which may be out of date. */
  lastSubscriptionsOf(tenantId: string): Subscription[] | undefined {
    return this.tenants.get(tenantId)?.subscriptions;
  }

  async subscriptionsOf(reader: Reader, { id, revision }: TenantHead): Promise<Subscription[]> {
    const cached = this.tenants.get(id);
    if (cached?.revision === revision) return cached.subscriptions;
    const subscriptions = await loadSubscriptions(reader, id);
    this.tenants.set(id, { revision, subscriptions });
    return subscriptions;
  }
}
