// Events are checked against their schemas before their commit, and on other threads. One check can take a second and
// cannot be paused, so on the main thread every other publisher would wait for it.
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Piscina } from 'piscina';
import { Problem } from '../../domain/problem';
import { batched } from '../../store/batched';
import type { Catalog } from '../../store/queries/events/catalog';
import { byTenant } from './filtering';
import type { NewEvent } from './new-event';
import type { Check, Job, Refusal } from './schema-thread';

/** The result of checking one publisher's events. */
export interface Checked {
  /** The schemas as they were when the events were checked. */
  schemas: Catalog['schemas'];
  violations: Map<NewEvent, Problem>;
}

/** A tenant uses one thread at a time, and a further thread is started only when all are busy. */
const MOST_THREADS = 4;
/** A tenant's publishers share a turn on a thread until their data has about this length. */
const LENGTH_IN_A_TURN = 1024 * 1024;
const MOST_TENANTS = 10_000;

let threads: Piscina<Job, Refusal[][]> | undefined;

/** The threads start on first use, as most installations declare no schema. Idle ones do not keep the process alive. */
function checkOnThread(requests: Check[][]): Promise<Refusal[][]> {
  threads ??= new (require('piscina') as typeof import('piscina')).Piscina({
    filename: path.join(__dirname, 'schema-thread.js'),
    name: 'checkRequests',
    minThreads: 0,
    maxThreads: MOST_THREADS,
    idleTimeout: Infinity,
  });
  // Each schema's text is copied to the thread once, however many events have it.
  const schemas = [...new Set(requests.flat().map((check) => check.schema))];
  const numbered = (check: Check) => ({ ...check, schema: schemas.indexOf(check.schema) });
  return threads.run({ schemas, requests: requests.map((checks) => checks.map(numbered)) });
}

/** Gives the function that checks one publisher's events against these schemas. */
export function createSchemaChecks() {
  const weightOf = (checks: Check[]) => checks.reduce((sum, { data }) => sum + data.length, 0);
  const turns = new LRUCache<string, (checks: Check[]) => Promise<Refusal[]>>({
    max: MOST_TENANTS,
    memoMethod: () => batched(checkOnThread, { maxWeight: LENGTH_IN_A_TURN, weightOf }),
  });

  return async (events: NewEvent[], schemas: Checked['schemas']): Promise<Checked> => {
    const violations: Checked['violations'] = new Map();
    const toCheck = events.filter(({ type }) => schemas.has(type));
    if (toCheck.length === 0) return { schemas, violations };
    const runs = [...byTenant(toCheck)].map(async ([tenantId, its]) => {
      const checks = its.map((it) => ({
        schema: schemas.get(it.type)!,
        data: it.data,
        field: `${it.fieldPrefix}data`,
      }));
      for (const { at, code, message, field } of await turns.memo(tenantId)(checks))
        violations.set(its[at]!, new Problem(code, message, field));
    });
    await Promise.all(runs);
    return { schemas, violations };
  };
}
