import { durationMs } from '../duration';
import type { Wire } from '../signing/wire';

/** How deliveries are sent and retried, and when an endpoint is disabled. `null` switches a rule off. */
export interface Policy<Duration = string> {
  wire: Wire;
  envelope: boolean;
  connect_timeout: Duration;
  timeout: Duration;
  retry: { delays: Duration[]; window: Duration | null; jitter: number };
  final_status: 'dead' | 'exhausted';
  on_429: { default_wait: Duration; max_wait: Duration; give_up_after: Duration } | null;
  /** Whether a 503's Retry-After lengthens the next wait, up to `on_429.max_wait`. */
  retry_after_on_503: boolean;
  on_410: 'retry' | 'stop';
  circuit_breaker: { after: number; min_wait: Duration; max_wait: Duration } | null;
  while_inactive: 'fail' | 'hold';
  disable: {
    no_success_for: Duration | null;
    consecutive_failures: number | null;
    gone: { count: number; within: Duration } | null;
    all_dead_within: Duration | null;
  };
  notify: 'technical' | 'admins' | null;
  first_attempt: 'workflow' | 'direct';
}

/** A policy with its durations in milliseconds. */
export type Rules = Policy<number>;

const standard: Policy = {
  wire: 'standard',
  envelope: true,
  connect_timeout: '10s',
  timeout: '15s',
  retry: { delays: ['5s', '5m', '30m', '2h', '5h', '10h', '14h', '20h', '24h'], window: null, jitter: 0.2 },
  final_status: 'dead',
  on_429: { default_wait: '60s', max_wait: '1h', give_up_after: '7d' },
  retry_after_on_503: true,
  on_410: 'stop',
  circuit_breaker: { after: 20, min_wait: '5s', max_wait: '5m' },
  while_inactive: 'hold',
  disable: {
    no_success_for: '5d',
    consecutive_failures: null,
    gone: { count: 1, within: '24h' },
    all_dead_within: null,
  },
  notify: 'technical',
  first_attempt: 'workflow',
};

/** For policies whose references fix the time of every attempt. */
const FIXED_SCHEDULE = { retry_after_on_503: false, circuit_breaker: null };

const omi: Policy = {
  ...standard,
  ...FIXED_SCHEDULE,
  wire: 'omi',
  timeout: '10s',
  retry: { delays: ['1m', '2m', '4m', '8m', '16m', '32m', '1h'], window: '72h', jitter: 0 },
  final_status: 'exhausted',
  on_429: null,
  on_410: 'retry',
  while_inactive: 'fail',
  disable: { no_success_for: '72h', consecutive_failures: null, gone: null, all_dead_within: null },
};

const officehero: Policy = {
  ...standard,
  ...FIXED_SCHEDULE,
  wire: 'officehero',
  retry: { delays: ['1m', '5m', '15m', '1h', '3h', '6h', '12h'], window: null, jitter: 0.2 },
  while_inactive: 'fail',
  disable: { no_success_for: null, consecutive_failures: 50, gone: { count: 3, within: '24h' }, all_dead_within: '7d' },
  notify: 'admins',
};

/** The defaults of Svix's open server, for receivers that were written for it. */
const svix: Policy = {
  ...standard,
  ...FIXED_SCHEDULE,
  wire: 'svix',
  envelope: false,
  connect_timeout: '30s',
  timeout: '30s',
  retry: { delays: ['5s', '5m', '30m', '2h', '5h', '10h', '10h'], window: null, jitter: 0.2 },
  on_429: null,
  on_410: 'retry',
  while_inactive: 'fail',
  disable: { no_success_for: '5d', consecutive_failures: null, gone: null, all_dead_within: null },
};

export const BUILT_IN_POLICIES: ReadonlyMap<string, Policy> = new Map(
  Object.entries({ standard, omi, officehero, svix }),
);

const optionalMs = (duration: string | null) => (duration === null ? null : durationMs(duration));

export function rulesOf(policy: Policy): Rules {
  const { retry, on_429, circuit_breaker, disable } = policy;
  return {
    ...policy,
    connect_timeout: durationMs(policy.connect_timeout),
    timeout: durationMs(policy.timeout),
    retry: { ...retry, delays: retry.delays.map(durationMs), window: optionalMs(retry.window) },
    on_429: on_429 && {
      default_wait: durationMs(on_429.default_wait),
      max_wait: durationMs(on_429.max_wait),
      give_up_after: durationMs(on_429.give_up_after),
    },
    circuit_breaker: circuit_breaker && {
      after: circuit_breaker.after,
      min_wait: durationMs(circuit_breaker.min_wait),
      max_wait: durationMs(circuit_breaker.max_wait),
    },
    disable: {
      ...disable,
      no_success_for: optionalMs(disable.no_success_for),
      gone: disable.gone && { ...disable.gone, within: durationMs(disable.gone.within) },
      all_dead_within: optionalMs(disable.all_dead_within),
    },
  };
}
