// Keeps API requests from taking the connections that signing in, publishing and delivering need, and one tenant's
// requests from taking those of the others.
import { availableParallelism } from 'node:os';
import { Semaphore } from 'async-mutex';
import type { Database, Driver } from './database';

/** Fewer cannot be divided as below. */
export const LEAST_CONNECTIONS = 4;

/** Four for each core. The upper bound lets several processes fit into PostgreSQL's usual limit of 100. */
export const defaultConnections = () => Math.min(Math.max(4 * availableParallelism(), 2 * LEAST_CONNECTIONS), 20);

/** Runs `total` jobs at once. An owner's jobs beyond its own limit queue behind its own, so they are in nobody's way. */
function createLimiter(total: number) {
  const all = new Semaphore(total);
  const owners = new Map<string | null, { own: Semaphore; jobs: number }>();
  return async <Result>(owner: string | null, limit: number, job: () => Promise<Result>): Promise<Result> => {
    if (!owners.has(owner)) owners.set(owner, { own: new Semaphore(limit), jobs: 0 });
    const entry = owners.get(owner)!;
    entry.jobs++;
    try {
      return await entry.own.runExclusive(() => all.runExclusive(job));
    } finally {
      if (--entry.jobs === 0) owners.delete(owner);
    }
  };
}

/** Requests' reads get half of the connections, and tenants' transactions a quarter. The rest is always free of both. */
export function shareConnections({ requestReader, ...driver }: Driver, connections: number): Database {
  const share = (divisor: number) => Math.max(1, Math.floor(connections / divisor));
  const [reads, transactions] = [createLimiter(share(2)), createLimiter(share(4))];
  const db: Database = {
    ...driver,
    forRequestsOf: (tenantId) => ({
      ...db,
      all: (query) => reads(tenantId, share(tenantId === null ? 4 : 8), () => requestReader.all(query)),
      // A tenant's changes lock its row, so a second one would only hold a connection while it waits.
      transaction: (work) =>
        tenantId === null ? driver.transaction(work) : transactions(tenantId, 1, () => driver.transaction(work)),
    }),
  };
  return db;
}
