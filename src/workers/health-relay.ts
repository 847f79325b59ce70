import { SECOND } from '../domain/duration';
import { URGENT_NEWS } from '../domain/lane';
import type { Log } from '../operations/ports';
import type { Database } from '../store/database';
import { dueNews, markAllAsNews, markNews, readWitness, takeNews, writeWitness } from '../store/news';
import { type Loop, startLoop } from './loop';
import type { WorkflowClient } from './workflow-client';

/** A signal costs Temporal as much as a delivery, so news that is not urgent gets only so many. */
const BUDGET = { perSecond: 10, burst: 100 };
const AT_ONCE = 8;
const SIGNAL_AGAIN_AFTER_MS = 10 * SECOND;
const WATCH_EVERY_MS = 10 * SECOND;
/** Temporal's lists lag behind its workflows. */
const LIST_LAG_MS = 30 * SECOND;

/** Signals each endpoint's workflow when its lane has news, and sees to it that every endpoint has a workflow. */
export function startHealthRelay({
  db,
  workflows,
  log,
}: {
  db: Database;
  workflows: WorkflowClient;
  log: Log;
}): Loop[] {
  let budget = BUDGET.burst;
  let budgetAt = Date.now();
  let watchedUntil = 0;

  async function checkWitness(): Promise<void> {
    const witness = await readWitness(db);
    if (!witness || (await workflows.knows(witness))) return;
    log.warn(
      {},
      "Temporal does not know a workflow that it once ran; the endpoints' workflows are being started again",
    );
    await db.transaction(async (tx) => markAllAsNews(tx, Date.now()));
  }

  async function relay(): Promise<boolean> {
    const now = Date.now();
    budget = Math.min(BUDGET.burst, budget + ((now - budgetAt) * BUDGET.perSecond) / SECOND);
    budgetAt = now;
    const chosen = (await dueNews(db, now, AT_ONCE)).filter(
      ({ news_at }, at) => news_at === URGENT_NEWS || at + 1 <= budget,
    );
    if (chosen.length === 0) return false;
    // Before the witness is replaced, and before news is taken that a Temporal which is down could not be told.
    await checkWitness();
    budget -= chosen.filter(({ news_at }) => news_at !== URGENT_NEWS).length;
    const taken = await takeNews(db, chosen, now, now + SIGNAL_AGAIN_AFTER_MS);
    const [witness] = await Promise.all(
      taken.map((news) => workflows.tellEndpoint({ id: news.endpoint_id, tenant_id: news.tenant_id })),
    );
    if (witness) await db.transaction(async (tx) => writeWitness(tx, witness));
    return true;
  }

  async function watch(): Promise<void> {
    await checkWitness();
    const now = Date.now();
    const ended = await workflows.endpointsEndedSince(watchedUntil);
    if (ended.length > 0) await db.transaction(async (tx) => markNews(tx, ended, now));
    watchedUntil = now - LIST_LAG_MS;
  }

  const relaying = startLoop({ name: 'health relay', log, everyMs: 500, round: relay });
  db.listen('news', relaying.wake);
  return [relaying, startLoop({ name: "watch on endpoints' workflows", log, everyMs: WATCH_EVERY_MS, round: watch })];
}
