import type { Destination } from '../../destinations/destination';
import type { ErrorClass, Exchange } from '../../domain/delivery/outcome';
import type { Trouble } from '../../domain/downtime';
import { MINUTE, SECOND } from '../../domain/duration';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { OPERATOR_TENANT } from '../../domain/principal';
import { readQueues } from '../../store/queries/endpoints/queues';
import { lastDeliveredTo } from '../../store/queries/upkeep/downtime';
import type { Store } from '../../store/store';
import { MOST_TRIED, NetworkCheck } from './network-check';
import { type Address, addressOf, RecentReceivers, REMEMBERED } from './recent-receivers';
import { StallWatch } from './stall-watch';

const STALLED: Trouble = { cause: 'stopped', message: 'The worker was frozen during the call.' };

/** Trouble that no response has ended counts as over when no call has met it for this long, plus that call's duration. */
const OVER_AFTER_MS = 15 * SECOND;
/** Reading the healthy receivers from the store takes a look at every endpoint. */
const RECALL_EVERY_MS = MINUTE;

/** The failures that our own side can cause too. */
const NO_RESPONSE = new Set<ErrorClass>(['dns', 'connect_failed', 'timeout', 'transport', 'tls']);

/** Knows whether this process is able to make calls, so that its own trouble is never charged to a receiver. */
export class TroubleWatch {
  private readonly receivers: RecentReceivers;
  private readonly stalls: StallWatch;
  private readonly network: NetworkCheck;
  /** `at` is when a call last met it, and `until` when it ended or is taken to. */
  private latest: { trouble: Trouble; at: number; until: number } | null = null;
  private recall = { at: 0, done: Promise.resolve() };

  constructor(
    private readonly store: Store,
    destination: Pick<Destination, 'reach'>,
  ) {
    this.receivers = new RecentReceivers(store);
    this.stalls = new StallWatch(store.clock);
    this.network = new NetworkCheck(destination, this.receivers, store.clock);
    this.recallReceivers().catch(() => {});
  }

  get current(): Trouble | null {
    return this.troubleSince(this.store.clock.now());
  }

  /** `callMs` is how long the call took that met it, and so how long the next may take to meet it again. */
  report(trouble: Trouble, callMs = 0): Trouble {
    const at = this.store.clock.now();
    this.latest = { trouble, at, until: at + callMs + OVER_AFTER_MS };
    return trouble;
  }

  /** Our own trouble, if that is why the call failed; null if the outcome is the receiver's. */
  troubleBehind(endpoint: Endpoint, exchange: Exchange): Trouble | null | Promise<Trouble | null> {
    const { outcome, startedAt } = exchange;
    const address = addressOf(endpoint);
    if (!address) return null;
    if (outcome.kind !== 'failed' || exchange.response) this.noteResponse(address, startedAt);
    if (outcome.kind !== 'failed' || !NO_RESPONSE.has(outcome.errorClass)) return null;
    return this.stalls.spoiled(exchange) ? STALLED : this.check(address, outcome.errorClass, exchange);
  }

  stop(): void {
    this.stalls.stop();
  }

  /** Adds the receivers that the store knows to be healthy, for a process that has just started or has sent little. */
  private async recallReceivers(): Promise<void> {
    const { store } = this;
    const ids = await lastDeliveredTo(store.db, REMEMBERED.hostsOfATenant, REMEMBERED.tenants);
    for (const { endpoint, queue } of (await readQueues(store, store.db, ids)).values()) {
      const address = addressOf(endpoint);
      if (address) this.noteResponse(address, queue.newest_delivered_at!);
    }
  }

  private async check(failed: Address, errorClass: ErrorClass, { startedAt, durationMs }: Exchange) {
    const now = this.store.clock.now();
    if (Math.abs(now - this.recall.at) > RECALL_EVERY_MS) {
      // If the store is out of reach too, the receivers that this process has met must do.
      this.recall = { at: now, done: this.recallReceivers().catch(() => {}) };
    }
    // A short outage could be over before the store responds.
    if (this.receivers.otherThan(failed).length < MOST_TRIED) await this.recall.done;
    const found = await this.network.troubleBehind(failed, errorClass);
    if (found) return this.report(found, durationMs);
    // The trouble that broke a call may have passed before the check. This does not make it last any longer.
    const earlier = this.troubleSince(startedAt);
    if (!earlier) this.receivers.forget(failed);
    return earlier;
  }

  /** Trouble that is dated ahead of the clock is from before the clock was set back. */
  private troubleSince(time: number): Trouble | null {
    const { latest } = this;
    return latest && time < latest.until && latest.at <= this.store.clock.now() ? latest.trouble : null;
  }

  private noteResponse(address: Address, calledAt: number): void {
    // The operator's own receivers are often on the workers' side of whatever breaks.
    if (address.endpoint.tenant_id === OPERATOR_TENANT) return;
    this.receivers.remember(address, calledAt);
    const { latest } = this;
    if (latest && calledAt >= latest.at && (address.needsDns || latest.trouble.cause !== 'dns')) {
      latest.until = Math.min(latest.until, calledAt);
    }
  }
}
