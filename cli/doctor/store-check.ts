import { accessSync, constants, existsSync, statfsSync } from 'node:fs';
import path from 'node:path';
import { BUILT_IN_POLICIES } from '../../core/domain/policy/policy';
import { type Database, first, StoreUnavailable } from '../../core/store/database';
import { isKeyOf, KEY_CHECK, WrongKey } from '../../core/store/encryption-key';
import { readMeta } from '../../core/store/queries/meta';
import { MIGRATIONS, refuseNewer } from '../../core/store/migrations/migrate';
import { sql } from '../../core/store/sql';
import { openDatabase } from '../../core/store/store';
import { mayCreateTables, readFormat } from '../../core/store/migrations/ownership';
import { findEncryptionKey, storeLocation } from '../../runtime/data-folder';
import type { Settings } from '../../runtime/settings/settings';
import { type Finding, ok, problem, warning } from './finding';

const LITTLE_ROOM_BYTES = 1024 ** 3;

const CANNOT_CREATE = problem(
  "The user in DATABASE_URL may not create Hookline's tables.",
  'Make it the owner of the database or the schema.',
);

function unknownPolicy({ defaultPolicy }: Settings): Finding {
  const fix = `Set it to ${[...BUILT_IN_POLICIES.keys()].join(', ')} or a policy that has been stored.`;
  return problem(`HOOKLINE_DEFAULT_POLICY is "${defaultPolicy}", and there is no such policy.`, fix);
}

function beforeFirstStart(name: string, settings: Settings): Finding {
  return BUILT_IN_POLICIES.has(settings.defaultPolicy)
    ? ok(`${name} is set up at the first start.`)
    : unknownPolicy(settings);
}

async function inspect(db: Database, name: string, encryptionKey: string, settings: Settings): Promise<Finding> {
  const format = await readFormat(db, MIGRATIONS);
  if (format === 0) return (await mayCreateTables(db)) ? beforeFirstStart(name, settings) : CANNOT_CREATE;
  refuseNewer(format);
  const keyCheck = await readMeta(db, KEY_CHECK);
  if (keyCheck && !isKeyOf(keyCheck, encryptionKey)) throw new WrongKey();
  const policy = settings.defaultPolicy;
  if (!BUILT_IN_POLICIES.has(policy) && !(await first(db, sql`select 1 from policies where id = ${policy}`))) {
    return unknownPolicy(settings);
  }
  const upgrade = format < MIGRATIONS.length ? ', which the next start upgrades' : '';
  return ok(`${name} has format ${format}${upgrade}, and the encryption key fits.`);
}

/** Null if the folder, or else the nearest one above it that exists, can take the store. */
function folderTrouble(folder: string): Finding | null {
  if (!existsSync(folder)) return folderTrouble(path.dirname(folder));
  try {
    // With the final slash, a file in the folder's place fails too.
    accessSync(`${folder}/`, constants.W_OK | constants.X_OK);
  } catch {
    return problem(`${folder} is not a folder that this user can write to.`, 'Set HOOKLINE_DATA_DIR to one that is.');
  }
  const { bavail, bsize } = statfsSync(folder);
  if (bavail * bsize >= LITTLE_ROOM_BYTES) return null;
  const fix = 'Make room, or shorten HOOKLINE_RETENTION: on a full disk, publishing is refused.';
  return warning(`The disk of ${folder} has ${Math.floor((bavail * bsize) / 1024 ** 2)} MiB free.`, fix);
}

async function checkDatabase(settings: Settings): Promise<Finding> {
  const location = storeLocation(settings);
  const encryptionKey = findEncryptionKey(settings);
  const file = 'sqlitePath' in location ? location.sqlitePath : null;
  if (file && !existsSync(file)) return beforeFirstStart(file, settings);
  try {
    const db = await openDatabase(location);
    return await inspect(db, file ?? 'PostgreSQL', encryptionKey!, settings).finally(() => db.close());
  } catch (error) {
    if (!(error instanceof StoreUnavailable)) throw error;
    const fix = file ? `Check ${file}, or restore a backup.` : 'Check DATABASE_URL, and that PostgreSQL is running.';
    return problem(`${error.message}.`, fix);
  }
}

/** Makes and migrates nothing, so it is safe beside a running service. */
export async function checkStore(settings: Settings): Promise<Finding> {
  const trouble = settings.databaseUrl ? null : folderTrouble(settings.dataDir);
  if (trouble?.status === 'problem') return trouble;
  const finding = await checkDatabase(settings);
  return finding.status === 'ok' ? (trouble ?? finding) : finding;
}
