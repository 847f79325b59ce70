import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Hookline, Input, Recovery, RecoveryCount } from '../../client';
import { type ApiOptions, connect } from '../connect';
import { CommandError, EXIT } from '../terminal/command-error';
import { counted, print, remark, show } from '../terminal/output';
import { progressBar } from '../terminal/progress-bar';
import { showRecovery } from './recoveries';

type Request = Input<'post', '/v1/recoveries'>;

interface RecoverOptions extends ApiOptions, Pick<Request, 'select' | 'tag' | 'resume'> {
  tenant?: string;
  since?: string;
  until?: string;
  type?: string[];
  includePending?: boolean;
  dryRun?: boolean;
  detach?: boolean;
  yes?: boolean;
}

const POLL_MS = 250;
/** Once everything is queued, watching ends if no delivery has an outcome for this long, as behind a rate limit. */
const PATIENCE_MS = 30_000;
const THE_BEGINNING = '1970-01-01';

function describeCount(request: Request, count: RecoveryCount): string[] {
  const { total, pending, queued, endpoints, ordered_endpoints, resumed_endpoints, skipped_endpoints } = count;
  const verb = request.select === 'never_sent' ? 'sent' : 'replayed';
  const where = request.endpoint_id || total === 0 ? '' : ` to ${counted(endpoints, 'endpoint')}`;
  const retries = counted(pending, 'pending delivery', 'pending deliveries');
  return [
    `${counted(total, 'event')} would be ${verb}${where}.`,
    pending > 0 && `${retries} would be retried now${request.include_pending ? '' : ' with --include-pending'}.`,
    queued > 0 &&
      `Not counted: ${counted(queued, 'queued or held delivery', 'queued or held deliveries')}, which an active endpoint gets without a recovery.`,
    ordered_endpoints > 0 &&
      `What a recovery sends can arrive out of order, also at the ${counted(ordered_endpoints, 'ordered endpoint')}.`,
    resumed_endpoints > 0 && `${counted(resumed_endpoints, 'endpoint')} would be resumed.`,
    skipped_endpoints > 0 && `${counted(skipped_endpoints, 'endpoint')} would be skipped for being paused or disabled.`,
  ].filter((line) => line !== false);
}

async function remarkOnOlder(hookline: Hookline, request: Request): Promise<void> {
  const { since, select, event_types, tag, tenant_id, endpoint_id } = request;
  if (since === THE_BEGINNING || select !== 'missed' || event_types || tag) return;
  const until = new Date(Date.parse(since) - 1).toISOString();
  const query = {
    status: 'missed',
    until,
    tenant_id: tenant_id ?? undefined,
    endpoint_id: endpoint_id ?? undefined,
  } as const;
  const older = await hookline.deliveries.list({ ...query, limit: 1 }).toArray(1);
  if (older.length > 0) remark('Events from before --since were missed too. Leave it out to reach the oldest.');
}

async function confirm(): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const reply = await terminal.question('Go ahead? [y/N] ').finally(() => terminal.close());
  if (!/^y(es)?$/i.test(reply.trim())) throw new CommandError('Nothing was sent.');
}

/** Watches until everything is queued, and each delivery has ended or has failed once and waits to retry. */
async function watch(hookline: Hookline, started: Recovery): Promise<Recovery> {
  const bar = progressBar();
  let last = { tried: -1, at: 0, waiting_for: started.waiting_for };
  try {
    for (let recovery = started; ; recovery = await hookline.recoveries.get(started.id)) {
      const { status, total, replayed, retried, pending, retrying, waiting_for } = recovery;
      const untried = pending - retrying;
      const tried = replayed + retried - untried;
      if (waiting_for && waiting_for !== 'turn' && waiting_for !== last.waiting_for) remark(recovery.summary);
      last = { tried, at: tried === last.tried ? last.at : Date.now(), waiting_for };
      bar.update(tried, (status === 'completed' ? replayed : total) + retried);
      if (status === 'cancelled') return recovery;
      if (status === 'completed' && (untried === 0 || Date.now() - last.at > PATIENCE_MS)) return recovery;
      await sleep(POLL_MS);
    }
  } finally {
    bar.end();
  }
}

export async function recover(endpointId: string | undefined, options: RecoverOptions): Promise<void> {
  const { select, since = THE_BEGINNING, until, tag, resume } = options;
  if (select !== 'missed' && !options.since) throw new CommandError(`--select ${select} needs --since.`, EXIT.usage);
  const hookline = connect(options);
  const scope = { endpoint_id: endpointId, tenant_id: options.tenant, event_types: options.type, tag };
  const request = { ...scope, select, since, until, resume, include_pending: options.includePending };

  const count = (await hookline.recoveries.start({ ...request, dry_run: true })) as RecoveryCount;
  const lines = describeCount(request, count);
  if (options.dryRun) show(options, count, () => lines.forEach((line) => print(line)));
  else lines.forEach(remark);
  await remarkOnOlder(hookline, request);
  if (options.dryRun) return;
  const reachesMany = count.endpoints > 1 || count.resumed_endpoints > 1;
  if (reachesMany && !options.yes && process.stdin.isTTY && process.stderr.isTTY) await confirm();

  const started = (await hookline.recoveries.start(request)) as Recovery;
  if (options.detach) return showRecovery(options, started);
  remark(`Started. To stop it: hookline recoveries cancel ${started.id}`);
  const recovery = await watch(hookline, started);
  showRecovery(options, recovery);
  if (recovery.pending > 0)
    remark(`The pending ones go on. To see how they end: hookline recoveries show ${recovery.id}`);
  if (recovery.status !== 'completed' || recovery.arrived < recovery.replayed + recovery.retried)
    process.exitCode = EXIT.failed;
}
