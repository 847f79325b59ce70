import { SECOND } from './duration';

/** Why Hookline could not send. With `stopped`, no worker ran: they were stopped, frozen or cut off from the store. */
export const TROUBLE_CAUSES = ['stopped', 'temporal', 'network', 'dns', 'proxy', 'resources'] as const;

export interface Trouble {
  cause: (typeof TROUBLE_CAUSES)[number];
  /** For the operator. */
  message: string;
}

export interface DowntimePeriod extends Trouble {
  from: number;
  to: number;
}

/** When Hookline could not send. Such time is no evidence against a receiver, so the rules' spans leave it out. */
export interface Downtime {
  /** The last heartbeat of any worker; null before the first. */
  seen_at: number | null;
  /** Oldest first, and not overlapping. */
  periods: DowntimePeriod[];
}

export const NO_DOWNTIME: Downtime = { seen_at: null, periods: [] };

export const HEARTBEAT_MS = SECOND;
/** Heartbeats that are further apart than this mean that no worker ran between them. */
const LONGEST_GAP_MS = 3 * HEARTBEAT_MS;
const MOST_PERIODS = 100;

const STOPPED: Trouble = { cause: 'stopped', message: 'No worker was running, or none could reach the store.' };

function withPeriod(periods: DowntimePeriod[], period: DowntimePeriod): DowntimePeriod[] {
  const last = periods.at(-1);
  if (last?.cause === period.cause && period.from - last.to <= LONGEST_GAP_MS) {
    return periods.with(-1, { ...period, from: last.from });
  }
  const all = [...periods, period];
  if (all.length <= MOST_PERIODS) return all;
  // The two oldest become one that is as long as both together, so no time is forgotten.
  const [first, second, ...rest] = all as [DowntimePeriod, DowntimePeriod];
  return [{ ...second, from: second.from - (first.to - first.from) }, ...rest];
}

/** The periods up to now. A silence that no heartbeat has ended yet counts, and times ahead of the clock do not. */
function periodsUntil({ seen_at, periods }: Downtime, now: number): DowntimePeriod[] {
  const past = periods.filter(({ from }) => from <= now).map((period) => ({ ...period, to: Math.min(period.to, now) }));
  const isSilent = seen_at !== null && now - seen_at > LONGEST_GAP_MS;
  return isSilent ? withPeriod(past, { ...STOPPED, from: seen_at, to: now }) : past;
}

/** Adds a worker's heartbeat, with the trouble that it has had since its last one. */
export function withHeartbeat(downtime: Downtime, trouble: Trouble | null, now: number): Downtime {
  const periods = periodsUntil(downtime, now);
  const from = Math.min(now, Math.max(downtime.seen_at ?? now, periods.at(-1)?.to ?? 0));
  return { seen_at: now, periods: trouble ? withPeriod(periods, { ...trouble, from, to: now }) : periods };
}

export function downtimeMsSince(downtime: Downtime, since: number, now: number): number {
  return periodsUntil(downtime, now).reduce((sum, { from, to }) => sum + Math.max(0, to - Math.max(from, since)), 0);
}

/** When a span began that ends now and holds `uptimeMs` of time in which Hookline could send. */
export function startOfUptime(downtime: Downtime, uptimeMs: number, now: number): number {
  const extend = (start: number, { from, to }: DowntimePeriod) => (to > start ? start - (to - from) : start);
  return periodsUntil(downtime, now).reduceRight(extend, now - uptimeMs);
}

/** What keeps Hookline from sending now, if anything does. */
export function currentTrouble(downtime: Downtime, now: number): DowntimePeriod | null {
  const last = periodsUntil(downtime, now).at(-1);
  return last && now - last.to <= (last.cause === 'stopped' ? 0 : LONGEST_GAP_MS) ? last : null;
}

/** Whether, at some time in the last `ms`, no worker was able to write to the store. */
export function stoppedWithin(downtime: Downtime, ms: number, now: number): boolean {
  return periodsUntil(downtime, now).some(({ cause, to }) => cause === 'stopped' && to > now - ms);
}
