import { Capacity, type CapacitySettings, weightOf } from '../../dispatch/capacity';
import { claimProbe } from '../../dispatch/circuit';
import { type ClaimRequest, createClaim } from '../../dispatch/claim';
import type { Call } from '../../dispatch/released';
import type { Delivery } from '../../domain/delivery/delivery';
import { describeLastCall, REMOVED, type Step, stepFor } from '../../domain/delivery/step';
import { findDelivery } from '../../store/queries/deliveries/deliveries';
import { UnderWay } from '../under-way';
import { type CallOptions, createMakeCall } from './call';
import { createRecord } from './record';

export interface SendRequest extends ClaimRequest {
  /** The send is a local activity, which holds one of the worker's workflow slots for as long as its call takes. */
  is_local: boolean;
}

interface SenderOptions extends CallOptions {
  capacity: CapacitySettings;
  /** Beyond this many, a local send is declined, so that receivers which begin to hang cannot fill the slots. */
  mostLocalSends: number;
  /** Told when a workflow has come to claim a delivery. */
  onClaim(deliveryId: string): void;
  /** Told when a call from outside a delivery's workflow has ended it, as that workflow may still be asleep. */
  onEndedElsewhere(deliveryId: string): void;
}

/** Makes this process's calls, for its workflows and its dispatcher alike. A send is three steps: claim, call, record. */
export class Sender {
  private openCalls = 0;
  private localSends = 0;
  private isClosed = false;
  private readonly underWay = new UnderWay();
  private readonly claim: ReturnType<typeof createClaim>;
  private readonly makeCall: ReturnType<typeof createMakeCall>;
  private readonly record: ReturnType<typeof createRecord>;

  constructor(private readonly options: SenderOptions) {
    this.claim = createClaim(options.store, () => this.capacity());
    this.makeCall = createMakeCall(options);
    this.record = createRecord(options.store);
  }

  /** The room for calls that this process has now. */
  capacity(freeStarts?: Capacity['freeStarts']): Capacity {
    return new Capacity(this.options.capacity, this.isClosed ? Infinity : this.openCalls, freeStarts);
  }

  /** Makes the delivery's next attempt if it is due and may go, and says what its workflow should do then. */
  send(request: SendRequest): Promise<Step> {
    const { store, mostLocalSends } = this.options;
    const stepOf = (row: Delivery | null | undefined, isQuick?: boolean) =>
      row ? stepFor(row, store.clock.now(), isQuick) : REMOVED;
    const claimAndCall = async () => {
      this.options.onClaim(request.id);
      const { row, call } = await this.claim(request);
      return stepOf(call ? await this.callAndRecord(call, true) : row);
    };

    if (this.isClosed) return Promise.reject(new Error('This worker is stopping.'));
    if (!request.is_local) return this.underWay.add(claimAndCall());
    if (this.localSends >= mostLocalSends && request.retry_now_after_claims === undefined) {
      return findDelivery(store.db, request.id).then((row) => stepOf(row, false));
    }
    this.localSends++;
    return this.underWay.add(claimAndCall().finally(() => this.localSends--));
  }

  /** Makes a call that was claimed outside the delivery's workflow. Resolves once its outcome is on disk. */
  async sendDirectly(call: Call): Promise<Delivery | null> {
    const row = await this.underWay.add(this.callAndRecord(call, false));
    if (row?.has_workflow && row.status !== 'pending') this.options.onEndedElsewhere(row.id);
    return row;
  }

  /** Probes the endpoint's open circuit with one of its held retries, and says how that went, for the history. */
  async probe(endpointId: string): Promise<string> {
    const call = await this.underWay.add(claimProbe(this.options.store, endpointId, this.capacity()));
    const row = call && (await this.sendDirectly(call));
    if (!row || row.error_class === 'sender_unavailable') return 'No call could be made';
    return `Probed with ${row.id}: ${describeLastCall(row)}`;
  }

  /** Claims no more, and resolves when every call has ended and been recorded. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.underWay.settled();
  }

  private async callAndRecord(call: Call, inWorkflow: boolean): Promise<Delivery | null> {
    const weight = weightOf(call.delivery);
    this.openCalls += weight;
    try {
      return await this.record({ call, inWorkflow, ...(await this.makeCall(call)) });
    } finally {
      this.openCalls -= weight;
    }
  }
}
