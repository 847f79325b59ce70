import { addCounts, type Counts } from '../../../domain/delivery/counts';
import { DAY, HOUR, MINUTE } from '../../../domain/duration';
import { newId, timeOfId } from '../../../domain/ids';
import type { Database, Reader, Table, Transaction } from '../../database';
import { FOR_UPDATE, isOneOf, sql } from '../../sql';

export type EndpointCounts = [tenantId: string, endpointId: string, counts: Counts];

/** Whose deliveries a rollup sums. */
export const scopes = {
  all: '*',
  tenant: (id: string) => `tenant/${id}`,
  endpoint: (id: string) => `endpoint/${id}`,
};

const RESOLUTIONS = {
  minute: { bucketMs: MINUTE, keptMs: 2 * HOUR },
  // For charts by the hour or the day. Kept in quarters, as some zones' hours begin at :15, :30 or :45 of UTC's.
  hour: { bucketMs: 15 * MINUTE, keptMs: 31 * DAY },
};
export type Resolution = keyof typeof RESOLUTIONS;

const ALL_TIME = '* all';
const rollupId = (scope: string, resolution: string, at: number) => `${scope} ${resolution} ${at}`;

interface Rollup {
  id: string;
  counts: string;
  expires_at: number | null;
}

const ROLLUPS: Table<Rollup> = { name: 'rollups', columns: { id: 'text', counts: 'text', expires_at: 'bigint' } };
const COUNT_LOG: Table<Omit<Rollup, 'expires_at'>> = { name: 'count_log', columns: { id: 'text', counts: 'text' } };

/** One insert in the commit that made the counts, so that they are exact and no commit waits for a shared row. */
export function logCounts(tx: Transaction, entries: EndpointCounts[]): void {
  if (entries.length > 0) tx.insert(COUNT_LOG, [{ id: newId('row'), counts: JSON.stringify(entries) }]);
}

const FOLDED_AT_ONCE = 200;

function sumByRollup(logged: { id: string; counts: string }[]) {
  const sums = new Map<string, { counts: Counts; expires_at: number | null }>();
  const add = (id: string, counts: Counts, expires_at: number | null) => {
    if (!sums.has(id)) sums.set(id, { counts: {}, expires_at });
    addCounts(sums.get(id)!.counts, counts);
  };
  for (const row of logged) {
    for (const [tenantId, endpointId, counts] of JSON.parse(row.counts) as EndpointCounts[]) {
      add(ALL_TIME, counts, null);
      for (const [resolution, { bucketMs, keptMs }] of Object.entries(RESOLUTIONS)) {
        const at = Math.floor(timeOfId(row.id) / bucketMs) * bucketMs;
        for (const scope of [scopes.all, scopes.tenant(tenantId), scopes.endpoint(endpointId)]) {
          add(rollupId(scope, resolution, at), counts, at + keptMs);
        }
      }
    }
  }
  return sums;
}

/** Moves logged counts into the rollups. True when more are waiting. */
export async function foldCounts(db: Database): Promise<boolean> {
  if ((await db.all(sql`select id from count_log order by id limit 1`)).length === 0) return false;
  return db.transaction(async (tx) => {
    const [, logged] = await Promise.all([
      tx.all(sql`select id from meta where id = 'rollup_lock' ${FOR_UPDATE}`),
      tx.all<Rollup>(sql`select * from count_log order by id limit ${FOLDED_AT_ONCE}`),
    ]);
    const sums = sumByRollup(logged);
    const stored = await tx.all<Rollup>(sql`select * from rollups where id ${isOneOf([...sums.keys()])}`);
    for (const { id, counts } of stored) addCounts(sums.get(id)!.counts, JSON.parse(counts));
    const known = new Set(stored.map(({ id }) => id));
    const rows = [...sums].map(([id, { counts, expires_at }]) => ({ id, counts: JSON.stringify(counts), expires_at }));
    tx.update(
      ROLLUPS,
      rows.filter(({ id }) => known.has(id)),
    );
    tx.insert(
      ROLLUPS,
      rows.filter(({ id }) => !known.has(id)),
    );
    tx.run(sql`delete from count_log where id ${isOneOf(logged.map(({ id }) => id))}`);
    return logged.length === FOLDED_AT_ONCE;
  });
}

export async function readRollups(reader: Reader, scope: string, resolution: Resolution, since: number) {
  const rows = await reader.all<Rollup>(sql`
    select * from rollups where id >= ${rollupId(scope, resolution, since)} and id < ${`${scope} ${resolution}!`}`);
  return rows.map(({ id, counts }) => ({ at: Number(id.split(' ').at(-1)), counts: JSON.parse(counts) as Counts }));
}

export async function readAllTimeCounts(reader: Reader): Promise<Counts> {
  const [row] = await reader.all<Rollup>(sql`select * from rollups where id = ${ALL_TIME}`);
  return row ? JSON.parse(row.counts) : {};
}

export function deleteRollups(tx: Transaction, scope: string): void {
  tx.run(sql`delete from rollups where id > ${`${scope} `} and id < ${`${scope}!`}`);
}
