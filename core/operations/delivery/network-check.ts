import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Destination, Reach } from '../../destinations/destination';
import type { Clock } from '../../domain/clock';
import type { ErrorClass } from '../../domain/delivery/outcome';
import type { Trouble } from '../../domain/downtime';
import { SECOND } from '../../domain/duration';
import type { Address, RecentReceivers } from './recent-receivers';

export const MOST_TRIED = 5;
/** With the host that failed, this makes three that fail together. Two may do so by chance. */
const OTHER_HOSTS = 2;
const TIMEOUT_MS = 2 * SECOND;
/** The least time between two test connections to one receiver. */
const GAP_MS = 100;
/** For this long after a failure was found to be a receiver's own, its further failures get the same verdict unchecked. */
const VERDICT_STANDS_MS = 2 * SECOND;
const MOST_ORIGINS = 10_000;

const NETWORK_DOWN: Trouble = {
  cause: 'network',
  message: "Unrelated receivers that responded lately cannot be connected to. Check the workers' network.",
};
const DNS_DOWN: Trouble = {
  cause: 'dns',
  message: "The names of unrelated receivers that responded lately do not resolve. Check the workers' name servers.",
};

/**
 * Tells a receiver that cannot be reached from our own network or DNS being down, by connecting to other receivers that
 * have responded lately. Those connections carry no request.
 */
export class NetworkCheck {
  /** Both by origin. */
  private readonly lastTries = new LRUCache<string, { at: number; reach: Promise<Reach> }>({ max: MOST_ORIGINS });
  private readonly blamedAt = new LRUCache<string, number>({ max: MOST_ORIGINS });

  constructor(
    private readonly destination: Pick<Destination, 'reach'>,
    private readonly receivers: RecentReceivers,
    private readonly clock: Clock,
  ) {}

  /** Our own trouble, if that is why a call has just got no response; otherwise null. A proxy that is down throws. */
  async troubleBehind(failed: Address, errorClass: ErrorClass): Promise<Trouble | null> {
    const now = this.clock.now();
    if (Math.abs(now - (this.blamedAt.get(failed.origin) ?? 0)) < VERDICT_STANDS_MS) return null;
    // A tunnel that is cut as the proxy dies looks like a connection that the receiver broke, until we ask for another.
    const wasCut = errorClass === 'transport' || errorClass === 'tls';
    if (wasCut && (await this.reach(failed, now)) === 'reached') return this.blame(failed);

    const others = () => this.receivers.otherThan(failed);
    const named = () => others().filter((other) => other.needsDns);
    if (errorClass === 'dns' && (await this.all(named, failed, now, (reach) => reach === 'dns'))) return DNS_DOWN;
    if (await this.all(others, failed, now, (reach) => reach !== 'reached')) return NETWORK_DOWN;
    return this.blame(failed);
  }

  private blame(failed: Address): null {
    this.blamedAt.set(failed.origin, this.clock.now());
    return null;
  }

  /** Whether there are enough other hosts, and all of them fail. One connection is enough to show that they do not. */
  private async all(
    others: () => Address[],
    failed: Address,
    since: number,
    isFailure: (reach: Reach) => boolean,
  ): Promise<boolean> {
    const tried = others().slice(0, MOST_TRIED);
    const hosts = new Set(tried.map(({ hostname }) => hostname).filter((hostname) => hostname !== failed.hostname));
    const fails = async (other: Address) => isFailure(await this.reach(other, since));
    if (hosts.size < OTHER_HOSTS || !(await fails(tried[0]!))) return false;
    if (!(await Promise.all(tried.slice(1).map(fails))).every(Boolean)) return false;
    // The store is asked only now, since a short outage could be over before it responds.
    return !(await this.receivers.forgetUnused(tried)) || this.all(others, failed, since, isFailure);
  }

  /** Failures share a connection, but only one that began after them: an earlier one may have met a network that worked. */
  private async reach({ origin, endpoint }: Address, since: number): Promise<Reach> {
    const lastAt = () => this.lastTries.get(origin)?.at ?? -Infinity;
    const isUsable = () => since <= lastAt() && lastAt() <= this.clock.now();
    const waitMs = Math.min(GAP_MS, lastAt() + GAP_MS - this.clock.now());
    if (!isUsable() && waitMs > 0) await sleep(waitMs);
    if (!isUsable()) {
      const reach = this.destination.reach(endpoint.receiver, TIMEOUT_MS);
      this.lastTries.set(origin, { at: this.clock.now(), reach });
    }
    return this.lastTries.get(origin)!.reach;
  }
}
