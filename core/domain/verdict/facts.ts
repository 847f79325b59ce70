import type { Delivery } from '../delivery/delivery';
import type { Endpoint } from '../endpoint/endpoint';
import type { WaitReason } from '../endpoint/queue';
import type { Rules } from '../policy/policy';

/** What decides whether a call may be made for a delivery now. */
export interface Standing {
  delivery: Delivery;
  endpoint: Endpoint;
  /** Those of the endpoint's present policy, which say what an inactive endpoint does with its deliveries. */
  endpointRules: Rules;
  now: number;
}

/** All that a delivery's verdict follows from. */
export interface DeliveryFacts extends Standing {
  /** The retry rules that the delivery started with. */
  rules: Rules;
  waitingFor: WaitReason | null;
  /** When the endpoint is next tried, while its circuit is open or it is held. */
  endpointTriedAt: number | null;
  /** When one of its attempts was acknowledged. That can come after it was cancelled or given up. */
  acknowledgedAt: number | null;
  /** A later replay of its event to its endpoint: the one that arrived, or else one that is pending. */
  replay: { id: string; arrivedAt: number | null } | null;
  isErased: boolean;
}
