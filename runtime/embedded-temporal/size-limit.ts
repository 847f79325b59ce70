// Keeps the embedded server's file within a size. The oldest histories make room for new ones. SQLite reuses the space
// and never gives it back, so a file that is too large all the same has to be replaced.
import { statfsSync } from 'node:fs';
import path from 'node:path';
import type { Logger } from 'pino';
import { SECOND } from '../../core/domain/duration';
import { type Loop, startLoop } from '../../workers/loop';
import { sizeLimitBytes } from './disk-share';
import { createHistoryPruner } from './history-pruner';
import { bytesOnDisk, readHeader, removeFile, setAsideCopyOf } from './temporal-file';

/** The rest of the limit is for the journal, and for what is written while old histories are being deleted. */
const PRUNE_ABOVE_SHARE = 0.7;
const FULL_RETENTION_BELOW_SHARE = 0.5;
/** Temporal deletes in the background, and the file shows the room that it has gained a moment later. */
const BETWEEN_BATCHES_MS = 100;

function currentLimitBytes(file: string, maxBytes: number): number {
  const { bavail, bsize } = statfsSync(path.dirname(file));
  return sizeLimitBytes({ maxBytes, fileBytes: bytesOnDisk(file), freeBytes: bavail * bsize });
}

/** Why the file has to be replaced, or null. */
export function whyTooLarge(file: string, maxBytes: number): string | null {
  const limitBytes = currentLimitBytes(file, maxBytes);
  if (bytesOnDisk(file) <= limitBytes) return null;
  return limitBytes < maxBytes ? 'its disk is filling up' : 'it is larger than HOOKLINE_TEMPORAL_MAX_SIZE';
}

/** A server that is down is reported by its supervisor. */
function unlessServerIsDown(error: { code?: unknown }): void {
  const GRPC_UNAVAILABLE = 14;
  if (error.code !== GRPC_UNAVAILABLE) throw error;
}

interface SizeLimitOptions {
  file: string;
  maxBytes: number;
  address: string;
  namespace: string;
  /** Restarts the server on a new file. */
  replaceFile(): Promise<void>;
  log: Logger;
}

export function enforceSizeLimit(options: SizeLimitOptions): Pick<Loop, 'stop'> {
  const { file, maxBytes, replaceFile, log } = options;
  const pruner = createHistoryPruner(options);

  async function checkSize(): Promise<void> {
    const copy = setAsideCopyOf(file);
    if (bytesOnDisk(file) + bytesOnDisk(copy) > currentLimitBytes(file, maxBytes)) removeFile(copy);
    if (whyTooLarge(file, maxBytes)) await replaceFile();
  }

  async function prune(): Promise<number | void> {
    if (bytesOnDisk(file) === 0) return;
    const usedShare = readHeader(file).usedBytes / currentLimitBytes(file, maxBytes);
    if (usedShare > PRUNE_ABOVE_SHARE) return (await pruner.deleteOldest()) ? BETWEEN_BATCHES_MS : undefined;
    if (usedShare < FULL_RETENTION_BELOW_SHARE) await pruner.restoreRetention();
  }

  // Two loops, so that the limit holds even while the server does not respond.
  const loops = [
    startLoop({ name: "check of the size of Temporal's file", log, everyMs: SECOND, round: checkSize }),
    startLoop({
      name: "deletion of Temporal's oldest histories",
      log,
      everyMs: SECOND,
      round: () => prune().catch(unlessServerIsDown),
    }),
  ];
  return {
    async stop() {
      await Promise.all(loops.map((loop) => loop.stop()));
      await pruner.close();
    },
  };
}
