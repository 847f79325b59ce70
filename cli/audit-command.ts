import type { Command } from 'commander';
import { declareCall, lazily } from './declare';
import { id, pastTime, wholeNumber } from './terminal/option-values';

export function addAuditCommand(program: Command): void {
  const description = 'List who changed what, and who read a secret, newest first.';
  declareCall(program, 'audit', description, 'hookline audit --target ep_… --since 7d')
    .option('--tenant <id>', "only this tenant's", id)
    .option('--target <id>', 'only about this endpoint, key, policy or other thing', id)
    .option('--action <action>', 'only this action, such as endpoint.updated')
    .option('--since <time>', 'only since, such as 2h or 2027-01-31T09:30Z', pastTime)
    .option('--until <time>', 'only until', pastTime)
    .option('-n, --limit <count>', 'the most to list', wholeNumber(1), 50)
    .action(lazily(() => require('./audit') as typeof import('./audit'), 'list'));
}
