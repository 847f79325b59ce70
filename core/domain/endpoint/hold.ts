/** No call goes to the endpoint before `until`: it asked for that with a 429, or the sender could not make calls. */
export interface Hold {
  reason: 'retry_after' | 'sender';
  until: number;
  /** The times of the first and the latest of an unbroken run of 429s. */
  throttled: { since: number; latest: number } | null;
}

export function throttledHold(before: Hold | null, until: number, now: number): Hold {
  const throttled = { since: before?.throttled?.since ?? now, latest: now };
  return { reason: 'retry_after', until: Math.max(before?.until ?? 0, until), throttled };
}

/** How soon an endpoint is tried again after Hookline's own trouble kept a call from it. */
const OWN_TROUBLE_WAIT_MS = 3000;

export function ownTroubleHold(before: Hold | null, now: number): Hold {
  const until = now + OWN_TROUBLE_WAIT_MS;
  return before && before.until > until ? before : { reason: 'sender', until, throttled: before?.throttled ?? null };
}

/** For how long the endpoint has sent nothing but 429s while a delivery that is due since `dueAt` has waited. */
export function throttledForMs(hold: Hold | null, dueAt: number): number {
  return hold?.throttled ? hold.throttled.latest - Math.max(hold.throttled.since, dueAt) : 0;
}
