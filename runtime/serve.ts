import { constants } from 'node:os';
import { banner } from './banner';
import { openInstallation, type Role } from './data-folder';
import { createLogger } from './logger';
import { startService } from './service';
import type { Settings } from './settings/settings';

/** One Ctrl-C can arrive twice: from the terminal, and from npm, which passes it on. */
const SAME_SIGNAL_WITHIN_MS = 1000;

export interface Serving {
  url: string | null;
  temporalUiUrl: string | null;
  adminKey: string;
}

interface ServeOptions {
  /** False leaves the greeting to the caller. */
  showBanner?: boolean;
  /** Awaited first when a signal stops the service. What must come last belongs in `process.on('exit')`. */
  beforeStop?: () => unknown;
}

/** The first signal exits once `stop` is done; a later one exits at once. */
function exitOnSignal(stop: () => Promise<void>): void {
  let firstAtMs: number | null = null;
  const onSignal = (signal: 'SIGINT' | 'SIGTERM') => {
    if (firstAtMs === null) {
      firstAtMs = performance.now();
      if (signal === 'SIGINT') console.error('\nStopping once the calls in flight have ended. Ctrl-C again exits now.');
      void stop().then(() => process.exit(0));
    } else if (performance.now() - firstAtMs > SAME_SIGNAL_WITHIN_MS) {
      process.exit(128 + constants.signals[signal]);
    }
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
}

/** Runs Hookline in this process, until a signal. Standard output gets the log, and nothing else. */
export async function serve(role: Role, settings: Settings, options: ServeOptions = {}): Promise<Serving> {
  // Also for the files that SQLite and Temporal make, which may be copied out of the folder with their modes.
  process.umask(0o077);
  const installation = openInstallation(settings, role);
  const { adminKey, adminKeyFile, release } = installation;
  const log = createLogger(settings.logLevel);
  for (const warning of settings.warnings) log.warn(warning);

  const starting = startService({ role, settings, installation, log });
  // From here on, since a worker may be making calls before its start has resolved.
  exitOnSignal(async () => {
    await options.beforeStop?.();
    // A start that fails is reported once, by the caller of `serve`.
    const service = await starting.catch(() => new Promise<never>(() => {}));
    log.info('stopping');
    await service.stop();
    release();
    log.info('stopped');
  });

  const { url, temporalUiUrl } = await starting.catch((error: unknown) => {
    release();
    throw error;
  });
  log.info({ role, url }, 'started');
  if (url && role !== 'worker' && options.showBanner !== false) {
    console.error(banner({ url, temporalUiUrl, adminKeyFile }));
  }
  return { url, temporalUiUrl, adminKey };
}
