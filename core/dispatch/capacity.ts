import type { Delivery } from '../domain/delivery/delivery';
import { type EndpointClass, type EndpointQueue, inFlight } from '../domain/endpoint/queue';

/** How much one worker process takes on at once. */
export interface CapacitySettings {
  /** Open calls, in which a large body counts for several. */
  openCalls: number;
  /** Workflows that are being started for healthy endpoints. New and slow ones each get a quarter as many. */
  workflowStarts: number;
}

const BYTES_OF_ONE_CALL = 32 * 1024;

/** How many open calls a delivery counts for, by the memory that its body takes. */
export const weightOf = (delivery: Delivery) => 1 + Math.floor(delivery.data_length / BYTES_OF_ONE_CALL);

export const startsFor = (endpointClass: EndpointClass, { workflowStarts }: CapacitySettings) =>
  endpointClass === 'healthy' ? workflowStarts : Math.ceil(workflowStarts / 4);

/** What a process can take on now. One transaction spends it. */
export class Capacity {
  /** Whether a call was refused for want of room in this process. */
  wasFull = false;

  constructor(
    private readonly settings: CapacitySettings,
    private openCalls: number,
    readonly freeStarts: Record<EndpointClass, number> = { healthy: 0, new: 0, slow: 0 },
  ) {}

  /**
   * A quarter of the calls is kept for healthy endpoints, and another for each other endpoint's first call. An endpoint
   * may hold half of what is free to it, so however many hang, some is left for the next.
   */
  hasRoomFor(queue: EndpointQueue, endpointClass: EndpointClass, weight = 1): boolean {
    const share = endpointClass === 'healthy' ? 1 : inFlight(queue) === 0 ? 3 / 4 : 1 / 2;
    const hasRoom = inFlight(queue) * weight < (share * this.settings.openCalls - this.openCalls) / 2;
    this.wasFull ||= !hasRoom;
    return hasRoom;
  }

  takeCall(queue: EndpointQueue, endpointClass: EndpointClass, delivery: Delivery): boolean {
    if (!this.hasRoomFor(queue, endpointClass, weightOf(delivery))) return false;
    this.openCalls += weightOf(delivery);
    return true;
  }
}
