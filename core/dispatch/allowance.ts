import type { Delivery } from '../domain/delivery/delivery';
import { inFlight, type EndpointQueue, type Pace, paceOf, type TurnClass } from '../domain/endpoint/queue';

/** The calls that one process aims to keep open, in units of a call with a small body. */
export const CALL_BUDGET = 2048;
const UNIT_LENGTH = 32 * 1024;

/** However many others hang, an endpoint may have this many units, until the budget is overdrawn by the other figure. */
const FLOOR = {
  quick: { units: 16, overdraft: 2 * CALL_BUDGET },
  unproven: { units: 1, overdraft: 1.5 * CALL_BUDGET },
  slow: { units: 1, overdraft: CALL_BUDGET },
} satisfies Record<Pace, unknown>;

export const MOST_OPEN_CALLS = CALL_BUDGET + FLOOR.quick.overdraft;

export const unitsOf = (delivery: Delivery) => 1 + Math.floor(delivery.data_length / UNIT_LENGTH);

/** What a process can take on now. One transaction spends it. */
export class Allowance {
  constructor(
    private freeUnits: number,
    /** How many more rows may be released in each class. */
    readonly releases: Record<TurnClass, number>,
  ) {}

  /**
   * An endpoint may hold up to half of what is free. As hanging endpoints fill the budget each gets less, so memory
   * and sockets stay bounded and some is always left for the next.
   */
  takeCall(queue: EndpointQueue, delivery: Delivery, now: number): boolean {
    const floor = FLOOR[paceOf(queue, now)];
    const units = unitsOf(delivery);
    if (this.freeUnits <= -floor.overdraft) return false;
    if (inFlight(queue) * units >= Math.max(floor.units, this.freeUnits / 2)) return false;
    this.freeUnits -= units;
    return true;
  }
}
