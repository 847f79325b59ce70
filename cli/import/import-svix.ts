import { readAs } from '../../runtime/settings/read-setting';
import { asBearerKey, cleaned } from '../../runtime/settings/setting-values';
import { carryOut, summarize } from '../config/carry-out';
import { readCurrent } from '../config/current-state';
import { planChanges } from '../config/plan';
import { type ApiOptions, connect } from '../connect';
import { CommandError, EXIT } from '../terminal/command-error';
import { remark } from '../terminal/output';
import { readSvix } from './read-svix';
import { svixClient } from './svix-client';
import { translateSvix } from './translate-svix';

interface ImportOptions extends ApiOptions {
  from: string;
  token?: string;
  dryRun?: boolean;
}

/** All of Svix is read before anything is changed, so a source that fails leaves Hookline as it was. */
export async function importSvix(options: ImportOptions): Promise<void> {
  const token = cleaned(options.token ?? process.env.SVIX_AUTH_TOKEN);
  if (!token) throw new CommandError('Give a Svix API token, with --token or in SVIX_AUTH_TOKEN.', EXIT.usage);
  const source = svixClient(options.from, readAs('The Svix token', token, asBearerKey));
  const hookline = connect(options);
  // Reading Svix can take minutes, so a key that cannot do the job is found out first.
  await hookline.tenants.list({ limit: 1 }).page();

  const svix = await readSvix(source);
  const current = await readCurrent(hookline);
  const { desired, warnings, failures } = translateSvix(svix, current);
  const changes = await planChanges(hookline, desired, current);
  if (!options.dryRun && changes.some((change) => change.run)) {
    remark('Writing to Hookline');
    failures.push(...(await carryOut(changes)));
  }
  summarize(options, { changes, warnings, failures });
}
