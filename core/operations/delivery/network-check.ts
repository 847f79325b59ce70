import { isIP } from 'node:net';
import { LRUCache } from 'lru-cache';
import type { Destination, Reach } from '../../destinations/destination';
import type { Clock } from '../../domain/clock';
import type { Trouble } from '../../domain/downtime';
import { DAY, SECOND } from '../../domain/duration';
import type { Endpoint } from '../../domain/endpoint/endpoint';

export const REMEMBERED_RECEIVERS = 64;
const MOST_TRIED = 5;
/** With the host that failed, this makes three that fail together. Two may do so by chance. */
const OTHER_HOSTS = 2;
const TIMEOUT_MS = 2 * SECOND;
/** Failures that come within this time of each other share one connection to each other receiver. */
const SHARED_FOR_MS = 200;

const NETWORK_DOWN: Trouble = {
  cause: 'network',
  message: "Unrelated receivers that were healthy cannot be connected to. Check the workers' network.",
};
const DNS_DOWN: Trouble = {
  cause: 'dns',
  message: "The names of unrelated receivers that were healthy do not resolve. Check the workers' name servers.",
};

interface Known {
  endpoint: Endpoint;
  hostname: string;
  origin: string;
  lastTry?: { at: number; reach: Promise<Reach> };
}

/**
 * Tells a receiver that cannot be reached from our own network or DNS being down, by connecting to other receivers that
 * have responded lately. Those connections carry no request.
 */
export class NetworkCheck {
  private readonly healthy = new LRUCache<string, Known>({ max: REMEMBERED_RECEIVERS, ttl: DAY });
  private readonly addresses = new WeakMap<Endpoint, Known>();

  constructor(
    private readonly destination: Pick<Destination, 'reach'>,
    private readonly clock: Clock,
  ) {}

  noteResponse(endpoint: Endpoint): void {
    const known = this.knownAs(endpoint);
    this.healthy.set(known.origin, known);
  }

  /** Our own trouble, if that is why a call to this endpoint got no response; otherwise null. */
  async troubleBehind(endpoint: Endpoint, isDnsFailure: boolean): Promise<Trouble | null> {
    const failed = this.knownAs(endpoint);
    const isEvidence = ({ origin, hostname }: Known) =>
      origin !== failed.origin && !(isDnsFailure && isIP(hostname.replaceAll(/[[\]]/g, '')));
    const isSameTenant = (known: Known) => Number(known.endpoint.tenant_id === endpoint.tenant_id);
    const others = [...this.healthy.values()]
      .filter(isEvidence)
      .toSorted((a, b) => isSameTenant(a) - isSameTenant(b))
      .slice(0, MOST_TRIED);
    const otherHosts = new Set(others.map((it) => it.hostname).filter((hostname) => hostname !== failed.hostname));

    const failsToo = async (known: Known) => (await this.reach(known)) === (isDnsFailure ? 'dns' : 'connect_failed');
    const isOurs =
      otherHosts.size >= OTHER_HOSTS &&
      (await failsToo(others[0]!)) &&
      (await Promise.all(others.slice(1).map(failsToo))).every(Boolean);
    if (isOurs) return isDnsFailure ? DNS_DOWN : NETWORK_DOWN;
    this.healthy.delete(failed.origin);
    return null;
  }

  private reach(known: Known): Promise<Reach> {
    const at = this.clock.now();
    if (!known.lastTry || Math.abs(at - known.lastTry.at) > SHARED_FOR_MS) {
      known.lastTry = { at, reach: this.destination.reach(known.endpoint.receiver, TIMEOUT_MS) };
    }
    return known.lastTry.reach;
  }

  private knownAs(endpoint: Endpoint): Known {
    if (!this.addresses.has(endpoint)) {
      const { hostname, origin } = new URL(endpoint.receiver.url);
      this.addresses.set(endpoint, { endpoint, hostname, origin });
    }
    return this.addresses.get(endpoint)!;
  }
}
