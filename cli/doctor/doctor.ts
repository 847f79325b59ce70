import { createMailer } from '../../core/mail/mailer';
import { EXIT } from '../terminal/command-error';
import { type OutputOptions, print, show } from '../terminal/output';
import { readSettings, type Settings } from '../../runtime/settings/settings';
import { checkClock } from './clock-check';
import { type Finding, ok, problem, warning } from './finding';
import { checkPorts } from './port-check';
import { checkProxy } from './proxy-check';
import { checkSending } from './sending-check';
import { checkStore } from './store-check';
import { checkTemporal } from './temporal-check';

type Report = ({ check: string } & Finding)[];

const STYLES = { ok: undefined, skipped: 'dim', warning: 'yellow', problem: 'red' } as const;

async function checkMail({ mail }: Settings): Promise<Finding> {
  if (!mail) {
    return warning('Nobody gets a mail when an endpoint is disabled.', 'Set HOOKLINE_SMTP_URL and HOOKLINE_MAIL_FROM.');
  }
  try {
    await createMailer(mail).verify();
    return ok(`${new URL(mail.smtpUrl).host} answers, and lets Hookline in.`);
  } catch (error) {
    return problem((error as Error).message, 'Check the host, port, user and password in HOOKLINE_SMTP_URL.');
  }
}

async function examine(clockUrl: string | undefined): Promise<Report> {
  let settings: Settings;
  try {
    settings = readSettings(process.env);
  } catch (error) {
    return [{ check: 'settings', ...problem((error as Error).message) }];
  }
  const checks = {
    settings: async () => (settings.warnings.length > 0 ? warning(settings.warnings.join(' ')) : ok('All are valid.')),
    store: checkStore,
    temporal: checkTemporal,
    ports: checkPorts,
    proxy: checkProxy,
    sending: checkSending,
    mail: checkMail,
    clock: () => checkClock(settings, clockUrl),
  };
  const report: Report = [];
  // One at a time: while one loads its libraries, another's time limit would run out.
  for (const [check, run] of Object.entries(checks)) {
    // What a check throws is what would stop a start, and already says how to mend it.
    report.push({ check, ...(await run(settings).catch((error: Error) => problem(error.message))) });
  }
  return report;
}

export async function doctor(options: OutputOptions & { clockUrl?: string }): Promise<void> {
  const report = await examine(options.clockUrl);
  show(options, report, () => {
    for (const { check, status, detail, fix } of report) {
      print(`${status.padEnd(9)}${check.padEnd(10)}${detail}`, STYLES[status]);
      if (fix) print(`${' '.repeat(19)}${fix}`);
    }
  });
  if (report.some(({ status }) => status === 'problem')) process.exitCode = EXIT.failed;
}
