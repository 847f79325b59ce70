// What happens next to a delivery if nobody does anything.
import { gateFor } from '../delivery/gates';
import { remainingScheduleOf } from '../delivery/retry';
import { isPulled, LONGEST_UNFETCHED_MS } from '../endpoint/pull';
import type { WaitReason } from '../endpoint/queue';
import { activeScriptOf } from '../transform/transform';
import type { DeliveryFacts } from './facts';
import { refusalAtGate, replayRefusal } from './refusals';

/** `replay`: a replay is pending. `fail`: it will end with no further call. `response`: its call is open. */
export const NEXT_STEPS = ['none', 'replay', 'response', 'retry', 'wait', 'fail'] as const;

export interface NextStep {
  step: (typeof NEXT_STEPS)[number];
  /** A few words. With `at`, they can be followed by "in 5 minutes". */
  summary: string;
  detail: string;
  at: number | null;
  /** Null unless the delivery is following its schedule. */
  attempts_left: number | null;
  /** When it ends undelivered if nothing changes, where that can be told. */
  gives_up_at: number | null;
}

type Words = Pick<NextStep, 'summary' | 'detail'>;

const stepOf = (step: NextStep['step'], fields: Words & Partial<NextStep>): NextStep => ({
  step,
  at: null,
  attempts_left: null,
  gives_up_at: null,
  ...fields,
});

const WAITS: Record<WaitReason, Words> = {
  retry: { summary: 'Retry', detail: 'It waits for the next attempt in its schedule.' },
  turn: { summary: 'Queued', detail: 'It goes out as soon as its turn comes.' },
  max_in_flight: {
    summary: 'Waiting for a free slot',
    detail: 'The endpoint has as many calls open as it allows. It goes out when one of them ends.',
  },
  rate_limit: {
    summary: 'Waiting for the rate limit',
    detail: "The endpoint's rate limit is used up. It goes out when the limit has room.",
  },
  ordering: {
    summary: 'Waiting for an earlier event',
    detail: 'The endpoint takes events in order. It goes out when the one before it, with the same key, has ended.',
  },
  endpoint: { summary: 'Held until resumed', detail: 'Nothing is sent until the endpoint is resumed.' },
  circuit: {
    summary: 'Held for the next probe',
    detail: 'The receiver is down, so its retries are held and use no attempt. They go on when any call succeeds.',
  },
  retry_after: {
    summary: 'Held until the pause ends',
    detail: 'The receiver asked for a pause with a 429. Nothing is sent to it meanwhile, and no attempt is used.',
  },
  sender: {
    summary: 'Held by the sender',
    detail: "The sender cannot make calls at the moment. That is not the receiver's fault, and uses no attempt.",
  },
  poll: {
    summary: 'Waiting to be fetched',
    detail: 'A consumer gets it by polling the endpoint. Waiting uses no attempt.',
  },
};

/** Where a pulled endpoint's deliveries wait for something else than those of other endpoints do. */
const PULL_WAITS: Partial<Record<WaitReason, Words>> = {
  retry: { summary: 'Offered again', detail: 'It can be fetched again after the next delay in its schedule.' },
  max_in_flight: {
    summary: 'Waiting for acknowledgements',
    detail:
      'Consumers hold as many unacknowledged messages as the endpoint allows. It can be fetched when they hold fewer.',
  },
  rate_limit: {
    summary: WAITS.rate_limit.summary,
    detail: "The endpoint's rate limit is used up. It can be fetched when the limit has room.",
  },
  ordering: {
    summary: WAITS.ordering.summary,
    detail:
      'The endpoint takes events in order. It can be fetched when the one before it, with the same key, has ended.',
  },
};

/** Only its consumers know when its attempts will be made. */
function whileUnfetched({ next_attempt_at }: DeliveryFacts['delivery'], reason: WaitReason, attempts_left: number) {
  const words = { ...(PULL_WAITS[reason] ?? WAITS[reason]), attempts_left };
  if (reason === 'retry') return stepOf('retry', { ...words, at: next_attempt_at });
  return stepOf('wait', { ...words, gives_up_at: reason === 'poll' ? next_attempt_at! + LONGEST_UNFETCHED_MS : null });
}

function whilePending(facts: DeliveryFacts): NextStep {
  const { delivery, endpoint, endpointRules, waitingFor, endpointTriedAt, now } = facts;
  const dueAt = Math.max(now, delivery.next_attempt_at!);
  // As it will stand when the attempt comes up: an owner key may expire before then.
  const gate = gateFor(delivery, endpoint, endpointRules, dueAt);
  if (gate.kind === 'hold') return stepOf('wait', { ...WAITS.endpoint, gives_up_at: gate.until });
  if (gate.kind === 'fail') {
    const cause = refusalAtGate(facts)?.detail ?? "The endpoint's owner key expires before then.";
    if (endpoint.status === 'deleted') return stepOf('fail', { summary: 'Fails', detail: cause });
    if (isPulled(endpoint) && endpoint.status === 'active')
      return stepOf('fail', { summary: 'Fails', detail: `As things stand, it fails when a poll reaches it. ${cause}` });
    const detail = `As things stand, it fails with no call when its next attempt comes up. ${cause}`;
    return stepOf('fail', { summary: 'Fails', detail, at: dueAt, gives_up_at: dueAt });
  }

  const reason = waitingFor ?? 'turn';
  const { attempts: attempts_left, endsAt: gives_up_at } = remainingScheduleOf(delivery, facts.rules);
  if (isPulled(endpoint)) return whileUnfetched(delivery, reason, attempts_left);
  if (reason === 'retry')
    return stepOf('retry', { ...WAITS.retry, attempts_left, gives_up_at, at: delivery.next_attempt_at });
  if (reason === 'circuit') return stepOf('wait', { ...WAITS.circuit, at: endpointTriedAt, gives_up_at });
  const at = reason === 'retry_after' ? endpointTriedAt : null;
  return stepOf('wait', { ...WAITS[reason], at, attempts_left });
}

function onceEnded(facts: DeliveryFacts): NextStep {
  const { delivery, replay, acknowledgedAt, isErased } = facts;
  if (acknowledgedAt !== null)
    return stepOf('none', { summary: 'Nothing', detail: 'The receiver has acknowledged it.' });
  if (replay?.arrivedAt)
    return stepOf('none', { summary: 'Nothing', detail: 'The receiver has acknowledged a replay.' });
  if (replay)
    return stepOf('replay', { summary: 'A replay is under way', detail: 'It has a full schedule of its own.' });
  const meetsScript =
    activeScriptOf(facts.endpoint.receiver) && ['transform', 'skipped'].includes(delivery.error_class!);
  const replayWords = meetsScript
    ? "A replay runs the endpoint's script again, as it is then."
    : 'A replay sends the event again, with a full schedule of its own.';
  const hasRunOut = delivery.status === 'dead' || delivery.status === 'exhausted';
  return stepOf('none', {
    summary: hasRunOut ? 'No retries are left' : 'No more attempts',
    detail: replayRefusal(facts, isErased)?.detail ?? replayWords,
  });
}

export function nextStepOf(facts: DeliveryFacts): NextStep {
  const { stage, status } = facts.delivery;
  if (stage !== 'sending') return status === 'pending' ? whilePending(facts) : onceEnded(facts);
  if (isPulled(facts.endpoint)) {
    const otherwise =
      status === 'pending' ? 'The attempt fails unless it is acknowledged in time.' : 'It may yet be acknowledged.';
    return stepOf('response', {
      summary: 'Awaiting acknowledgement',
      detail: `A consumer has fetched it. ${otherwise}`,
    });
  }
  const detail = status === 'pending' ? 'The request is on its way.' : 'A call was already open, and may yet succeed.';
  return stepOf('response', { summary: 'Awaiting the response', detail });
}
