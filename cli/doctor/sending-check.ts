import { existsSync } from 'node:fs';
import { systemClock } from '../../core/domain/clock';
import { describeDuration } from '../../core/domain/duration';
import { readOwnHealth } from '../../core/operations/upkeep/own-health';
import { type Database, StoreUnavailable } from '../../core/store/database';
import { MIGRATIONS } from '../../core/store/migrations/migrate';
import { readFormat } from '../../core/store/migrations/ownership';
import { openDatabase } from '../../core/store/store';
import { storeLocation } from '../../runtime/data-folder';
import type { Settings } from '../../runtime/settings/settings';
import { counted } from '../terminal/output';
import { type Finding, ok, problem, skipped, warning } from './finding';

const NOTHING_RECORDED = skipped('No worker of this version has run on this store.');

const timeSince = (at: number) => describeDuration(systemClock.now() - at);

async function inspect(db: Database): Promise<Finding> {
  if ((await readFormat(db, MIGRATIONS)) !== MIGRATIONS.length) return NOTHING_RECORDED;
  const { trouble, lastTrouble, temporalBacklog } = await readOwnHealth({ db, clock: systemClock });
  if (trouble?.cause === 'stopped') {
    const detail = `No worker has run, or reached the store, for ${timeSince(trouble.from)}.`;
    return warning(detail, 'Nothing is sent until one does. No receiver is charged for that time.');
  }
  if (trouble) {
    const detail = `A worker has been in trouble (${trouble.cause}) for ${timeSince(trouble.from)}. Deliveries wait, and use no attempt.`;
    return problem(detail, trouble.message);
  }
  if (temporalBacklog) {
    const { deliveries, oldest_queued_at, message } = temporalBacklog;
    const waiting = counted(deliveries, 'delivery', 'deliveries');
    return warning(`Temporal holds back ${waiting}, the oldest for ${timeSince(oldest_queued_at)}.`, message);
  }
  if (!lastTrouble) return ok('No worker has reported trouble.');
  const { cause, from, to } = lastTrouble;
  return ok(
    `No worker reports trouble. The last (${cause}) took ${describeDuration(to - from)}, and ended ${timeSince(to)} ago.`,
  );
}

/** Reads what the workers have recorded of their own trouble. They may run on other machines, with another network. */
export async function checkSending(settings: Settings): Promise<Finding> {
  const location = storeLocation(settings);
  if ('sqlitePath' in location && !existsSync(location.sqlitePath)) return NOTHING_RECORDED;
  try {
    const db = await openDatabase(location);
    return await inspect(db).finally(() => db.close());
  } catch (error) {
    if (!(error instanceof StoreUnavailable)) throw error;
    return skipped("The workers' reports are in the store, which cannot be read.");
  }
}
