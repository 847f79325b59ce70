// Deletes the embedded server's oldest closed workflows, through Temporal's API.
import { Connection } from '@temporalio/client';
import { msToTs } from '@temporalio/common';
import { DAY, HOUR, SECOND } from '../../core/domain/duration';

/** `temporal server start-dev` keeps a closed workflow for a day, and takes no retention under an hour. */
const RETENTION_MS = { full: DAY, shortest: HOUR };
const DELETED_AT_ONCE = 200;
/** Temporal lists the newest first, so the oldest are found by time: this share of the period that is kept. */
const OLDEST_SHARE = 0.05;
const GRPC_NOT_FOUND = 5;

export function createHistoryPruner({ address, namespace }: { address: string; namespace: string }) {
  const connection = Connection.lazy({ address, interceptors: [] });
  const service = connection.workflowService;
  let cutoffMs = 0;
  // An earlier process may have left it so.
  let retentionIsShortened = true;

  async function closedBefore(timeMs: number, pageSize: number) {
    const query = `CloseTime < '${new Date(timeMs).toISOString()}'`;
    const { executions } = await service.listWorkflowExecutions({ namespace, query, pageSize });
    return executions.map(({ execution }) => execution);
  }

  /** By bisection, to the second. It gives the present time if no workflow is closed. */
  async function oldestCloseTimeMs(): Promise<number> {
    let [earliest, latest] = [0, Date.now()];
    while (latest - earliest > SECOND) {
      const middle = (earliest + latest) / 2;
      if ((await closedBefore(middle, 1)).length > 0) latest = middle;
      else earliest = middle;
    }
    return latest;
  }

  async function setRetention(wantedMs: number): Promise<void> {
    const ms = Math.min(RETENTION_MS.full, Math.max(RETENTION_MS.shortest, wantedMs));
    await service.updateNamespace({ namespace, config: { workflowExecutionRetentionTtl: msToTs(Math.round(ms)) } });
    retentionIsShortened = ms < RETENTION_MS.full;
  }

  /** Deletes one batch, and is true if there may be more. */
  async function deleteOldest(): Promise<boolean> {
    let oldest = await closedBefore(cutoffMs, DELETED_AT_ONCE);
    if (oldest.length === 0) {
      const oldestMs = await oldestCloseTimeMs();
      const keptMs = Date.now() - oldestMs;
      cutoffMs = oldestMs + OLDEST_SHARE * keptMs;
      // A deleted workflow leaves the timer of its retention behind until that is due, and a day of those would fill the file.
      await setRetention(2 * keptMs);
      oldest = await closedBefore(cutoffMs, DELETED_AT_ONCE);
    }
    for (const workflowExecution of oldest) {
      await service
        .deleteWorkflowExecution({ namespace, workflowExecution })
        .catch((error) => error.code === GRPC_NOT_FOUND || Promise.reject(error));
    }
    return oldest.length > 0;
  }

  return {
    deleteOldest,
    restoreRetention: async () => void (retentionIsShortened && (await setRetention(RETENTION_MS.full))),
    close: () => connection.close(),
  };
}
