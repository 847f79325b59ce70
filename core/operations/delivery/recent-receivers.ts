import { isIP } from 'node:net';
import { LRUCache } from 'lru-cache';
import { firstServerOf } from '../../destinations/kinds';
import type { Server } from '../../destinations/network/server';
import { DAY } from '../../domain/duration';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { readQueues } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';

/** Each tenant has places of its own, so none can push the others' receivers out. */
export const REMEMBERED = { tenants: 64, hostsOfATenant: 6 };
/** Receivers that are all gone for good look like our network being down, but for no longer than this. */
const REMEMBERED_FOR_MS = DAY;

export interface Address {
  endpoint: Endpoint;
  hostname: string;
  origin: string;
  /** Whether reaching it takes a name server. */
  needsDns: boolean;
}

function addressAt(endpoint: Endpoint, { host, port, origin = `${host}:${port}` }: Server): Address {
  return { endpoint, hostname: host, origin, needsDns: !isIP(host) && !/(^|\.)localhost\.?$/.test(host) };
}

const addresses = new WeakMap<Endpoint, Address | null>();

/** Null for an endpoint to which no connection is made. */
export function addressOf(endpoint: Endpoint): Address | null {
  if (!addresses.has(endpoint)) {
    const server = firstServerOf(endpoint.receiver);
    addresses.set(endpoint, server ? addressAt(endpoint, server) : null);
  }
  return addresses.get(endpoint)!;
}

/** The receivers that have responded lately, and so can show whether our own network works. */
export class RecentReceivers {
  /** For each tenant, by host, with the latest to respond last. */
  private readonly tenants = new LRUCache<string, Map<string, { address: Address; at: number }>>({
    max: REMEMBERED.tenants,
  });

  constructor(private readonly store: Store) {}

  remember(address: Address, at: number): void {
    const { tenant_id } = address.endpoint;
    if (!this.tenants.has(tenant_id)) this.tenants.set(tenant_id, new Map());
    const hosts = this.tenants.get(tenant_id)!;
    if (at < (hosts.get(address.hostname)?.at ?? 0)) return;
    hosts.delete(address.hostname);
    hosts.set(address.hostname, { address, at });
    if (hosts.size > REMEMBERED.hostsOfATenant) hosts.delete(hosts.keys().next().value!);
  }

  forget({ endpoint, hostname, origin }: Address): void {
    const hosts = this.tenants.peek(endpoint.tenant_id);
    if (hosts?.get(hostname)?.address.origin === origin) hosts.delete(hostname);
  }

  /** Forgets those whose endpoint has since been deleted, stopped or moved, as they may well be gone. True if there were any. */
  async forgetUnused(candidates: Address[]): Promise<boolean> {
    const ids = candidates.map(({ endpoint }) => endpoint.id);
    // If the store is out of reach too, what this process remembers must do.
    const views = await readQueues(this.store, this.store.db, ids).catch(() => null);
    const unused = candidates.filter(({ endpoint: { id }, origin }) => {
      const endpoint = views?.get(id)?.endpoint;
      return views && (endpoint?.status !== 'active' || addressOf(endpoint)?.origin !== origin);
    });
    for (const address of unused) this.forget(address);
    return unused.length > 0;
  }

  /** All but the given one, least related first: one of each other tenant, one of its own, then a second of each. */
  otherThan({ endpoint, origin }: Address): Address[] {
    const now = this.store.clock.now();
    const ranked = [...this.tenants.entries()].flatMap(([tenantId, hosts]) =>
      [...hosts.values()]
        .filter(({ address, at }) => address.origin !== origin && now - at < REMEMBERED_FOR_MS)
        .toReversed()
        .map(({ address }, place) => ({ address, rank: 2 * place + Number(tenantId === endpoint.tenant_id) })),
    );
    const inOrder = ranked.toSorted((a, b) => a.rank - b.rank);
    return [...new Map(inOrder.map(({ address }) => [address.origin, address])).values()];
  }
}
