// Deletes the embedded server's oldest closed workflows, through Temporal's API.
import { Connection } from '@temporalio/client';
import { msToTs } from '@temporalio/common';
import { DAY, HOUR, SECOND } from '../../core/domain/duration';

/** `temporal server start-dev` keeps a closed workflow for a day, and takes no retention under an hour. */
const FULL_RETENTION_MS = DAY;
const DELETED_AT_ONCE = 100;
/** Temporal lists the newest first, so the oldest are found by time: this share of the period that is kept. */
const OLDEST_SHARE = 0.05;
const GRPC_NOT_FOUND = 5;

/** The close times of the workflows that are being deleted, and how far their list has been read. */
interface Period {
  fromMs: number;
  toMs: number;
  nextPageToken?: Uint8Array;
  wasEmpty?: boolean;
}

const BEFORE_ALL: Period = { fromMs: 0, toMs: 0, wasEmpty: true };

export function createHistoryPruner({ address, namespace }: { address: string; namespace: string }) {
  const connection = Connection.lazy({ address, interceptors: [] });
  const service = connection.workflowService;
  let period = BEFORE_ALL;
  /** Unknown at first, since an earlier process may have shortened it. */
  let retentionMs: number | undefined;

  function listClosed({ fromMs, toMs, nextPageToken }: Period, pageSize: number) {
    const query = `CloseTime >= '${new Date(fromMs).toISOString()}' AND CloseTime < '${new Date(toMs).toISOString()}'`;
    return service.listWorkflowExecutions({ namespace, query, pageSize, nextPageToken });
  }

  /** When the first workflow after `fromMs` closed, by bisection, to the second. Null if none has. */
  async function firstCloseTimeMs(fromMs: number): Promise<number | null> {
    const anyClosedBefore = async (toMs: number) => (await listClosed({ fromMs, toMs }, 1)).executions.length > 0;
    let [earliest, latest] = [fromMs, Date.now()];
    if (!(await anyClosedBefore(latest))) return null;
    while (latest - earliest > SECOND) {
      const middle = (earliest + latest) / 2;
      if (await anyClosedBefore(middle)) latest = middle;
      else earliest = middle;
    }
    return latest;
  }

  async function setRetention(wantedMs: number): Promise<void> {
    const ms = Math.min(FULL_RETENTION_MS, Math.max(1, Math.ceil(wantedMs / HOUR)) * HOUR);
    if (ms === retentionMs) return;
    await service.updateNamespace({ namespace, config: { workflowExecutionRetentionTtl: msToTs(ms) } });
    retentionMs = ms;
  }

  /** Moves on from where the last period ended, so that an entry which cannot be deleted holds nothing up. */
  async function nextPeriod(): Promise<Period | null> {
    const fromMs = period.toMs;
    const oldestMs = period.wasEmpty ? await firstCloseTimeMs(fromMs) : fromMs;
    if (oldestMs === null) return null;
    const keptMs = Date.now() - oldestMs;
    // A deleted workflow's retention timer stays until it is due, and a day of those would fill the file.
    await setRetention(2 * keptMs);
    return { fromMs, toMs: oldestMs + Math.max(SECOND, OLDEST_SHARE * keptMs) };
  }

  /** Deletes one batch, and is true if there may be more. */
  async function deleteOldest(): Promise<boolean> {
    const current = period.nextPageToken?.length ? period : await nextPeriod();
    if (!current) {
      period = BEFORE_ALL;
      return false;
    }
    const { executions, nextPageToken } = await listClosed(current, DELETED_AT_ONCE);
    // All at once: one at a time, they would get too small a share of a busy server to keep up with new workflows.
    const deletions = executions.map(({ execution: workflowExecution }) =>
      service
        .deleteWorkflowExecution({ namespace, workflowExecution })
        .catch((error) => error.code === GRPC_NOT_FOUND || Promise.reject(error)),
    );
    await Promise.all(deletions);
    period = { ...current, nextPageToken, wasEmpty: executions.length === 0 };
    return true;
  }

  return {
    deleteOldest,
    restoreRetention: () => setRetention(FULL_RETENTION_MS),
    close: () => connection.close(),
  };
}
