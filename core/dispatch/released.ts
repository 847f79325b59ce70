import type { Delivery } from '../domain/delivery/delivery';
import type { Endpoint } from '../domain/endpoint/endpoint';
import { classOf, type EndpointClass, speedOf } from '../domain/endpoint/queue';
import type { Event } from '../domain/event/event';
import type { Rules } from '../domain/policy/policy';
import type { Capacity } from './capacity';
import type { QueueWork } from './queue-work';

/** A claimed delivery, with all that its call and its record need. */
export interface Call {
  /** The row as the claim left it. */
  delivery: Delivery;
  endpoint: Endpoint;
  /** If the claim's transaction had it in hand. Otherwise it is read afterwards, with no lock held. */
  event?: Event | undefined;
  /** Those that the delivery started with. */
  rules: Rules;
  /** That of the endpoint's present policy. */
  wire: Rules['wire'];
  /** It tests an open circuit, and uses no attempt. */
  isProbe: boolean;
  /** Its entry in the endpoint's rate window, until it has been counted there. Null without a limit. */
  reservedUntil: number | null;
  /** The queue's count at the claim. While it is the same, nobody else has touched the row. */
  interruptions: number;
}

/** A delivery that is to be given a workflow. */
export interface Start {
  delivery: Delivery;
  endpointClass: EndpointClass;
  /** Whether the endpoint has been responding promptly, even if with errors. */
  isQuick: boolean;
  timeoutMs: number;
}

export function startOf(work: QueueWork, delivery: Delivery): Start {
  const { queue } = work.viewOf(delivery);
  const isQuick = speedOf(queue, work.now) === 'healthy';
  return { delivery, endpointClass: classOf(queue, work.now), isQuick, timeoutMs: work.rulesOf(delivery).timeout };
}

/** What a committed transaction has let go. */
export interface Released {
  calls: Call[];
  starts: Start[];
}

/** A process's dispatcher, as a commit sees it that releases rows itself. */
export interface Launcher {
  capacity(): Capacity;
  launch(released: Released): void;
}
