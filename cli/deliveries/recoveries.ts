import { setTimeout as sleep } from 'node:timers/promises';
import type { Hookline, Recovery } from '../../client';
import { EXIT } from '../terminal/command-error';
import { type ApiOptions, connect } from '../connect';
import { type ListOptions, printList } from '../terminal/listing';
import { counted, print, remark, shortTime, show } from '../terminal/output';
import { progressBar } from '../terminal/progress-bar';

const POLL_MS = 250;

interface RecoverOptions extends ApiOptions {
  since: string;
  until?: string;
  includePending?: boolean;
  dryRun?: boolean;
  detach?: boolean;
}

function describe({ id, status, replayed, total }: Recovery): string {
  return `${id} is ${status}: ${replayed.toLocaleString('en-US')} of ${counted(total, 'event')} replayed.`;
}

async function watchToEnd(hookline: Hookline, started: Recovery): Promise<Recovery> {
  const bar = progressBar();
  let recovery = started;
  try {
    for (;;) {
      bar.update(recovery.replayed, recovery.total);
      if (recovery.status !== 'running') return recovery;
      await sleep(POLL_MS);
      recovery = await hookline.recoveries.get(recovery.id);
    }
  } finally {
    bar.end();
  }
}

export async function recover(endpointId: string, options: RecoverOptions): Promise<void> {
  const { since, until, includePending, dryRun } = options;
  const hookline = connect(options);
  const range = { since, until, include_pending: includePending };
  const answer = await hookline.recoveries.create(endpointId, { ...range, dry_run: dryRun });
  if (!('id' in answer)) {
    return show(options, answer, () => {
      print(`${counted(answer.total, 'event')} would be replayed.`);
      const pending = counted(answer.pending, 'pending delivery', 'pending deliveries');
      if (answer.pending > 0)
        print(`${pending} would be retried now${includePending ? '' : ' with --include-pending'}.`);
    });
  }
  if (options.detach) return show(options, answer, () => print(describe(answer)));

  remark(`Started. To stop it: hookline recoveries cancel ${answer.id}`);
  const recovery = await watchToEnd(hookline, answer);
  show(options, recovery, () => print(describe(recovery)));
  if (recovery.status !== 'completed') process.exitCode = EXIT.failed;
}

export async function list(endpointId: string, options: ApiOptions & ListOptions): Promise<void> {
  await printList(options, 'recoveries', (limit) => connect(options).recoveries.list(endpointId, { limit }), {
    RECOVERY: (recovery) => recovery.id,
    CREATED: (recovery) => shortTime(recovery.created_at),
    SINCE: (recovery) => shortTime(recovery.since),
    STATUS: (recovery) => recovery.status,
    REPLAYED: (recovery) => recovery.replayed,
    TOTAL: (recovery) => recovery.total,
  });
}

export async function cancel(id: string, options: ApiOptions): Promise<void> {
  const recovery = await connect(options).recoveries.cancel(id);
  show(options, recovery, () => print(describe(recovery)));
}
