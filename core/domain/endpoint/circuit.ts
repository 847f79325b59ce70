import type { Rules } from '../policy/policy';

type Breaker = NonNullable<Rules['circuit_breaker']>;

/** An open circuit: the endpoint's retries are held, and one of them at a time probes whether it is back. */
export interface Circuit {
  since: number;
  /** The first failure of the streak that opened it. */
  failing_since: number;
  /** How many probes have failed. */
  probes: number;
  next_probe_at: number;
  /** The latest failure, in words. */
  cause: string;
  /** The same without anything that the receiver or its owner wrote, for the workflow's history. */
  cause_summary: string;
}

export type Cause = Pick<Circuit, 'cause' | 'cause_summary'>;

export function openCircuit(failingSince: number, cause: Cause, breaker: Breaker, now: number): Circuit {
  const next_probe_at = now + probeWaitMs(0, breaker);
  return { since: now, failing_since: failingSince, probes: 0, next_probe_at, ...cause };
}

/** `min_wait`, doubled for each probe that has failed, up to `max_wait`. */
const probeWaitMs = (probes: number, { min_wait, max_wait }: Breaker) => Math.min(max_wait, min_wait * 2 ** probes);

export function afterFailedProbe(circuit: Circuit, breaker: Breaker, now: number): Circuit {
  const probes = circuit.probes + 1;
  return { ...circuit, probes, next_probe_at: now + probeWaitMs(probes, breaker) };
}
