import { WorkflowNotFoundError } from '@temporalio/client';
import { SECOND } from '../core/domain/duration';
import { URGENT_NEWS } from '../core/domain/endpoint/queue';
import type { Log } from '../core/operations/ports';
import type { Database } from '../core/store/database';
import {
  dueNews,
  markAllAsNews,
  markNews,
  type News,
  readWitness,
  takeNews,
  type Witness,
  writeWitness,
} from '../core/store/queries/endpoints/health-changes';
import { type Loop, startLoop } from './loop';
import type { WorkflowClient } from './workflow-client';

/** A signal costs Temporal as much as a delivery, so news that is not urgent gets only so many. */
const BUDGET = { perSecond: 10, perIdleSecond: 40, burst: 100 };
const AT_ONCE = 8;
const SIGNAL_AGAIN_AFTER_MS = 10 * SECOND;
const WATCH_EVERY_MS = 10 * SECOND;
/** Temporal's lists lag behind its workflows. */
const LIST_LAG_MS = 30 * SECOND;

interface RelayOptions {
  db: Database;
  workflows: WorkflowClient;
  /** Whether this process has no deliveries that signals would delay. */
  isIdle(): boolean;
  log: Log;
}

/** Signals each endpoint's workflow when its queue has news, and sees to it that every endpoint has a workflow. */
export function startHealthRelay({ db, workflows, isIdle, log }: RelayOptions): Loop[] {
  let budget = BUDGET.burst;
  let budgetAt = Date.now();
  let watchedUntil = 0;

  /** True when there is a witness, and Temporal knows it. */
  async function checkWitness(): Promise<boolean> {
    const witness = await readWitness(db);
    if (!witness) return false;
    if (await workflows.knows(witness)) return true;
    log.warn(
      {},
      "Temporal does not know a workflow that it once ran; the endpoints' workflows are being started again",
    );
    await db.transaction(async (tx) => markAllAsNews(tx, Date.now()));
    return false;
  }

  /** Gives the run if it should be the witness. An old run should not, as an old copy of Temporal's data has it too. */
  async function tell({ endpoint_id: id, tenant_id }: News, hasWitness: boolean): Promise<Witness | null> {
    try {
      await workflows.signalEndpoint(id);
      if (hasWitness) return null;
    } catch (error) {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    }
    return workflows.startEndpoint({ id, tenant_id });
  }

  async function relay(): Promise<boolean> {
    const now = Date.now();
    const perSecond = isIdle() ? BUDGET.perIdleSecond : BUDGET.perSecond;
    budget = Math.min(BUDGET.burst, budget + ((now - budgetAt) * perSecond) / SECOND);
    budgetAt = now;
    const chosen = (await dueNews(db, now, AT_ONCE)).filter(
      ({ news_at }, at) => news_at === URGENT_NEWS || at + 1 <= budget,
    );
    if (chosen.length === 0) return false;
    // Before news is taken that a Temporal which is down could not be told.
    const hasWitness = await checkWitness();
    budget -= chosen.filter(({ news_at }) => news_at !== URGENT_NEWS).length;
    const taken = await takeNews(db, chosen, now, now + SIGNAL_AGAIN_AFTER_MS);
    const witness = (await Promise.all(taken.map((news) => tell(news, hasWitness)))).findLast(Boolean);
    if (!witness) return true;
    // A call to Temporal can outlast an outage, so this run may be the first on a server that has lost all others.
    await checkWitness();
    await db.transaction(async (tx) => writeWitness(tx, witness));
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
