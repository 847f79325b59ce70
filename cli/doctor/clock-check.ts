import { describeDuration, MINUTE, SECOND } from '../../core/domain/duration';
import { first } from '../../core/store/database';
import { sql } from '../../core/store/sql';
import { openDatabase } from '../../core/store/store';
import type { Settings } from '../../runtime/settings/settings';
import { type Finding, ok, problem, skipped, warning } from './finding';

/** Past this, processes disagree on when a lease has ended. */
const NOTICEABLE_MS = 5 * SECOND;
/** Past this, the usual verifiers refuse a signature. */
const FATAL_MS = 5 * MINUTE;
const ANSWER_WITHIN_MS = 5000;

/** Gives another clock's time, in epoch milliseconds. */
type Clock = () => Promise<number>;

async function compareWith(name: string, clock: Clock): Promise<Finding> {
  const beforeMs = Date.now();
  const theirsMs = await clock();
  // Any reading between the question and the answer agrees with ours.
  const [aheadMs, behindMs] = [beforeMs - theirsMs, theirsMs - Date.now()];
  const offMs = Math.max(aheadMs, behindMs);
  if (offMs < NOTICEABLE_MS) return ok(`It agrees with ${name}.`);
  const detail = `It is ${describeDuration(offMs)} ${aheadMs > 0 ? 'ahead of' : 'behind'} ${name}.`;
  const fix = 'Turn on time synchronisation (NTP): receivers refuse a signature that is 5 minutes off.';
  return (offMs < FATAL_MS ? warning : problem)(detail, fix);
}

async function dateHeaderOf(url: string): Promise<number> {
  const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
  const { headers } = await fetch(url, { method: 'HEAD', redirect: 'manual', signal });
  const ms = Date.parse(headers.get('date') ?? '');
  if (Number.isNaN(ms)) throw new Error('its answer has no Date header');
  return ms;
}

async function compareWithPostgres(databaseUrl: string): Promise<Finding> {
  const db = await openDatabase({ databaseUrl });
  const now = sql`select (extract(epoch from clock_timestamp()) * 1000)::bigint as ms`;
  return compareWith("PostgreSQL's", async () => (await first<{ ms: number }>(db, now))!.ms).finally(() => db.close());
}

/** Calls no server but one that the operator has named. */
export async function checkClock({ databaseUrl }: Settings, clockUrl: string | undefined): Promise<Finding> {
  if (clockUrl) {
    return compareWith(`that of ${clockUrl}`, () => dateHeaderOf(clockUrl)).catch((error: Error) =>
      problem(`${clockUrl} gave no time: ${(error.cause as Error)?.message ?? error.message}.`, 'Name another server.'),
    );
  }
  const unchecked = skipped(`It says ${new Date().toJSON()}. To check it, name any web server with --clock-url.`);
  return databaseUrl ? compareWithPostgres(databaseUrl).catch(() => unchecked) : unchecked;
}
