import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { keepUpAccounts } from '../core/operations/accounts/upkeep';
import type { Launcher } from '../core/dispatch/released';
import { createMailer } from '../core/mail/mailer';
import { type EngineOptions, startEngine } from '../workers/engine';
import { startLoop } from '../workers/loop';
import type { Settings } from './settings/settings';
import { connectWorker } from './temporal-connection';

interface WorkerRoleOptions extends Pick<EngineOptions, 'store' | 'destination' | 'publish'> {
  settings: Settings;
  temporalAddress: string;
  log: Logger;
  /** Called once the worker runs. */
  onRunning(launcher: Launcher): void;
}

/** A server that is down holds up the start only this long. Publishing works meanwhile. */
const WAIT_FOR_TEMPORAL_MS = 15_000;

/** Starts the worker as soon as Temporal answers, and gives the function that stops it. */
export async function startWorkerRole({ settings, temporalAddress, onRunning, ...parts }: WorkerRoleOptions) {
  const { temporal, mail, retentionMs, publicUrl } = settings;
  const stopping = new AbortController();

  async function connectAndStart() {
    const connection = await connectWorker(temporal, temporalAddress, parts.log, stopping.signal);
    const mailer = mail && createMailer(mail);
    const started = await startEngine({
      ...parts,
      connection,
      namespace: temporal.namespace,
      mailer,
      publicUrl,
      retentionMs,
      capacity: settings.capacity,
    });
    onRunning(started.launcher);
    return started;
  }

  // It needs only the store, so it does not wait for Temporal.
  const accounts = startLoop({
    name: 'upkeep of keys and the audit log',
    log: parts.log,
    everyMs: 2000,
    round: () => keepUpAccounts(parts.store, settings),
  });
  const starting = connectAndStart();
  await Promise.race([starting, sleep(WAIT_FOR_TEMPORAL_MS, null, { ref: false })]);
  const engine = starting.catch((error: Error) => {
    if (!stopping.signal.aborted) parts.log.error(`${error.message} Restart Hookline after that.`);
  });
  return async function stop(): Promise<void> {
    stopping.abort();
    await accounts.stop();
    await (await engine)?.stop();
  };
}
