import type { Destination } from '../../destinations/destination';
import type { Exchange } from '../../domain/delivery/outcome';
import type { Trouble } from '../../domain/downtime';
import { SECOND } from '../../domain/duration';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { readQueues, recentlyDeliveredTo } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';
import { NetworkCheck, REMEMBERED_RECEIVERS } from './network-check';
import { StallWatch } from './stall-watch';

const STALLED: Trouble = { cause: 'stopped', message: 'The worker was frozen during the call.' };

/** Trouble counts as over once no call has met it for this long; sooner if calls get responses. */
const OVER_AFTER_MS = { silence: 15 * SECOND, responses: 4 * SECOND };

/** The failures that our own side can cause too. */
const UNREACHABLE = new Set(['dns', 'connect_failed', 'timeout', 'transport']);

/** Knows whether this process is able to make calls, so that its own trouble is never charged to a receiver. */
export class TroubleWatch {
  private readonly stalls: StallWatch;
  private readonly network: NetworkCheck;
  private latest: { trouble: Trouble; at: number } | null = null;
  private responseAt = 0;

  constructor(
    private readonly store: Store,
    destination: Pick<Destination, 'reach'>,
  ) {
    this.stalls = new StallWatch(store.clock);
    this.network = new NetworkCheck(destination, store.clock);
  }

  /** Lets a process that starts with its network down tell that too. */
  async recallHealthyReceivers(): Promise<void> {
    const { store } = this;
    const views = await readQueues(store, store.db, await recentlyDeliveredTo(store.db, REMEMBERED_RECEIVERS));
    for (const { endpoint } of views.values()) if (endpoint.status === 'active') this.network.noteResponse(endpoint);
  }

  get current(): Trouble | null {
    if (!this.latest) return null;
    const { trouble, at } = this.latest;
    const silenceMs = Math.abs(this.store.clock.now() - at);
    return silenceMs > OVER_AFTER_MS.silence || this.responseAt - at > OVER_AFTER_MS.responses ? null : trouble;
  }

  report(trouble: Trouble): Trouble {
    this.latest = { trouble, at: this.store.clock.now() };
    return trouble;
  }

  /** Our own trouble, if that is why the call failed; null if the outcome is the receiver's. */
  troubleBehind(endpoint: Endpoint, exchange: Exchange): Trouble | null | Promise<Trouble | null> {
    const { outcome, startedAt } = exchange;
    if (outcome.kind === 'acknowledged') this.network.noteResponse(endpoint);
    if (outcome.kind !== 'failed' || !UNREACHABLE.has(outcome.errorClass)) {
      this.responseAt = startedAt;
      return null;
    }
    if (this.stalls.spoiled(exchange)) return STALLED;
    // A call can wait out its timeout after the trouble that broke it has passed.
    const earlier = this.latest && this.latest.at >= startedAt && this.current;
    return this.network
      .troubleBehind(endpoint, outcome.errorClass === 'dns')
      .then((trouble) => (trouble ? this.report(trouble) : earlier || null));
  }

  stop(): void {
    this.stalls.stop();
  }
}
