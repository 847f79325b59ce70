// A delivery's verdict: did its event arrive, why not, what happens next, and which actions can work.
import type { ErrorClass } from '../delivery/outcome';
import { adviceFor } from './advice';
import type { DeliveryFacts } from './facts';
import { type NextStep, nextStepOf } from './next-step';
import { cancelRefusal, type Refusal, replayRefusal, retryRefusal } from './refusals';

export const ARRIVALS = ['yes', 'not_yet', 'no'] as const;

interface Cause {
  code: ErrorClass | 'cancelled' | 'not_tried';
  detail: string;
  advice: string | null;
}

interface Action {
  allowed: boolean;
  reason: string | null;
}

export interface Verdict {
  arrived: (typeof ARRIVALS)[number];
  arrived_at: number | null;
  /** The replay that brought the event, or that is trying to. */
  replay_id: string | null;
  /** Why this delivery did not bring it; null when it did. */
  cause: Cause | null;
  next: NextStep;
  actions: Record<'retry' | 'cancel' | 'replay', Action>;
}

function causeOf({ delivery, endpoint, replay, isErased }: DeliveryFacts): Cause {
  const { status, error_class, error_message, ended_at } = delivery;
  // A replay that arrives cancels the delivery that it made good, whose own cause is then still its last failure.
  const wasOvertaken = error_class && (replay?.arrivedAt ?? Infinity) <= ended_at!;
  if (status === 'cancelled' && !wasOvertaken && error_class !== 'skipped') {
    const detail = isErased ? "It was cancelled, and the event's content has been erased." : 'It was cancelled.';
    return { code: 'cancelled', detail, advice: null };
  }
  if (!error_class) return { code: 'not_tried', detail: 'Nothing has failed.', advice: null };
  const isMoot = endpoint.status === 'deleted' || !!replay?.arrivedAt;
  return {
    code: error_class,
    detail: error_message ?? '',
    advice: isMoot ? null : adviceFor(error_class, endpoint.receiver),
  };
}

const actionOf = (refusal: Refusal | null): Action => ({ allowed: !refusal, reason: refusal?.detail ?? null });

export function verdictOf(facts: DeliveryFacts): Verdict {
  const { acknowledgedAt, replay, isErased } = facts;
  const arrived_at = acknowledgedAt ?? replay?.arrivedAt ?? null;
  const next = nextStepOf(facts);
  const mayYetArrive = next.step !== 'none' && (next.step !== 'fail' || facts.endpoint.status !== 'deleted');
  return {
    arrived: arrived_at !== null ? 'yes' : mayYetArrive ? 'not_yet' : 'no',
    arrived_at,
    replay_id: acknowledgedAt === null ? (replay?.id ?? null) : null,
    cause: acknowledgedAt === null ? causeOf(facts) : null,
    next,
    actions: {
      retry: actionOf(retryRefusal(facts)),
      cancel: actionOf(cancelRefusal(facts)),
      replay: actionOf(replayRefusal(facts, isErased)),
    },
  };
}
