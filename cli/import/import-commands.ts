import type { Command } from 'commander';
import { declare, declareCall, lazily } from '../declare';
import { serviceUrl } from '../terminal/option-values';

export function addImportCommands(program: Command): void {
  declareCall(
    declare(program, 'import', 'Bring over what another sender holds.'),
    'svix',
    'Copy the applications, endpoints and event types of a Svix environment. Ids, secrets and headers stay the same. ' +
      'Running it again brings over what has changed, and deletes nothing.',
    'hookline import svix --from https://svix.example.com --token "$TOKEN" --dry-run',
  )
    .requiredOption('--from <url>', "the URL of Svix's API", serviceUrl)
    .option('--token <token>', 'a Svix API token, in place of SVIX_AUTH_TOKEN')
    .option('--dry-run', 'show what would change, and change nothing')
    .action(lazily(() => require('./import-svix') as typeof import('./import-svix'), 'importSvix'));
}
