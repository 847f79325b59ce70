// Why an action on a delivery cannot work. The operations throw these, and the verdict reports the same ones.
import { gateFor } from '../delivery/gates';
import type { GateErrorClass } from '../delivery/outcome';
import type { Endpoint } from '../endpoint/endpoint';
import { Problem, type ProblemCode } from '../problem';
import type { Standing } from './facts';

export interface Refusal {
  code: ProblemCode;
  /** The cause, and what would mend it. */
  detail: string;
}

export function throwIfRefused(refusal: Refusal | null): void {
  if (refusal) throw new Problem(refusal.code, refusal.detail);
}

const REMEDIES: Partial<Record<GateErrorClass, string>> = {
  api_key_inactive: 'Give the endpoint another owner key first.',
  api_key_scope_insufficient: "Widen that key's scopes, or give the endpoint another owner key first.",
  pii_capability_blocked: 'The sender must first allow it personal data.',
};

export function inactiveRefusal({ status, locked }: Endpoint): Refusal | null {
  if (status === 'active') return null;
  const detail =
    status === 'deleted'
      ? 'The endpoint was deleted, so nothing more can be sent to it.'
      : `The endpoint is ${status}. ${locked ? 'The sender must resume it first.' : 'Resume it first.'}`;
  return { code: 'endpoint_not_active', detail };
}

/** Why no call may be made for the delivery, and what would allow one. */
export function refusalAtGate({ delivery, endpoint, endpointRules, now }: Standing): Refusal | null {
  const gate = gateFor(delivery, endpoint, endpointRules, now);
  if (gate.kind !== 'fail' || endpoint.status !== 'active') return inactiveRefusal(endpoint);
  return { code: 'delivery_blocked', detail: `${gate.error_message} ${REMEDIES[gate.error_class]}` };
}

export function cancelRefusal({ delivery: { status } }: Pick<Standing, 'delivery'>): Refusal | null {
  return status === 'pending' ? null : { code: 'delivery_not_pending', detail: `The delivery has ended (${status}).` };
}

export function retryRefusal(standing: Standing): Refusal | null {
  const refusal = cancelRefusal(standing) ?? refusalAtGate(standing);
  if (refusal || standing.delivery.stage !== 'blocked') return refusal;
  const detail = 'The endpoint takes events in order, and an earlier one with this ordering key has not ended.';
  return { code: 'delivery_blocked', detail };
}

export const ERASED: Refusal = { code: 'event_erased', detail: "The event's content has been erased." };

export const replayRefusal = (standing: Standing, isErased: boolean) => (isErased ? ERASED : refusalAtGate(standing));
