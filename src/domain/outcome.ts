import type { Answer, ErrorClass, Exchange } from './answer';
import { type DeliveryState, ended } from './delivery';
import { SECOND } from './duration';
import type { Rules } from './policy';
import { delayAfter, isWithinWindow, jittered } from './schedule';

/** What an answer means under a policy: null when it acknowledges the delivery. */
export function classify(answer: Answer, rules: Rules): ErrorClass | null {
  if (answer.kind === 'failure') return answer.errorClass;
  const { status } = answer;
  if (status >= 200 && status < 300) return null;
  if (status >= 300 && status < 400) return 'redirect_blocked';
  if (status === 429 && rules.on_429) return 'rate_limited';
  if (status === 410 && rules.on_410 === 'stop') return 'gone';
  return status >= 400 && status < 500 ? 'http_4xx' : 'http_5xx';
}

/** The cause of a failed attempt, in words. */
export function explain(answer: Answer, errorClass: ErrorClass | null): string | null {
  if (answer.kind === 'failure') return answer.message;
  if (errorClass === null) return null;
  const answered = `The receiver answered HTTP ${answer.status}`;
  if (errorClass === 'redirect_blocked') return `${answered}. Redirects are never followed: register the final URL.`;
  if (errorClass === 'rate_limited') return `${answered}: it asks for fewer requests. This uses no attempt.`;
  if (errorClass === 'gone') return `${answered}: the endpoint is gone, so the delivery is not retried.`;
  return `${answered}.`;
}

const HTTP_DATE = /^[a-z]{3,9},? .*\d\d:\d\d:\d\d/i;

/** How long a 429 asks us to wait, within the policy's bounds. */
export function throttleWaitMs(retryAfter: string | undefined, rule: NonNullable<Rules['on_429']>, now: number) {
  const value = retryAfter?.trim() ?? '';
  // A header sent twice arrives joined by a comma; the first counts.
  const seconds = /^(\d+(?:\.\d+)?)(?:$|,)/.exec(value)?.[1];
  const dateMs = HTTP_DATE.test(value) ? Date.parse(/GMT|UTC|[+-]\d{4}$/i.test(value) ? value : `${value} GMT`) : NaN;
  const askedMs = seconds ? Number(seconds) * SECOND : dateMs - now;
  return Math.ceil(Math.max(SECOND, Math.min(rule.max_wait, Number.isNaN(askedMs) ? rule.default_wait : askedMs)));
}

function retryReasonOf(answer: Answer): string {
  if (answer.kind === 'response') return `http_${answer.status}`;
  return answer.errorClass === 'timeout' ? 'timeout' : 'connect_failed';
}

type Progress = Pick<DeliveryState, 'attempt_count' | 'first_attempt_at' | 'throttled_since'>;
type Call = Pick<Exchange, 'answer' | 'startedAt' | 'durationMs'>;

/** What one call leaves on its delivery's row, whatever happens next. */
export function afterCall(progress: Progress, { answer, startedAt, durationMs }: Call, rules: Rules) {
  const errorClass = classify(answer, rules);
  const throttled = errorClass === 'rate_limited';
  return {
    attempt_count: progress.attempt_count + (throttled ? 0 : 1),
    first_attempt_at: progress.first_attempt_at ?? startedAt,
    throttled_since: throttled ? (progress.throttled_since ?? startedAt) : null,
    retry_reason: errorClass && retryReasonOf(answer),
    response_status: answer.kind === 'response' ? answer.status : null,
    duration_ms: durationMs,
    error_class: errorClass,
    error_message: explain(answer, errorClass),
  };
}

/** Ends the delivery, or says when to try again. `random` is from 0 up to 1. */
export function nextAfter(state: ReturnType<typeof afterCall>, call: Call, rules: Rules, random: number) {
  const { answer } = call;
  const endedAt = call.startedAt + call.durationMs;
  if (state.error_class === null) return ended('delivered', endedAt);
  if (state.error_class === 'gone') return ended('failed', endedAt);

  let waitMs: number | null;
  if (state.throttled_since !== null && rules.on_429 && answer.kind === 'response') {
    const patient = endedAt - state.throttled_since < rules.on_429.give_up_after;
    waitMs = patient ? throttleWaitMs(answer.headers['retry-after'], rules.on_429, endedAt) : null;
  } else {
    waitMs = delayAfter(state.attempt_count, rules);
    waitMs &&= jittered(waitMs, rules, random);
  }
  if (waitMs === null || !isWithinWindow(endedAt + waitMs - state.first_attempt_at, rules)) {
    return ended(rules.final_status, endedAt);
  }
  return { status: 'pending', next_attempt_at: endedAt + waitMs } as const;
}
