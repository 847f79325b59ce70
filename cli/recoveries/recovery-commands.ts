import { type Command, Option } from 'commander';
import { RECOVERY_STATUSES, SELECTIONS } from '../../core/domain/recovery/recovery';
import { declare, declareCall, lazily } from '../declare';
import { id, items, pastTime, wholeNumber } from '../terminal/option-values';

const actions = () => require('./recoveries') as typeof import('./recoveries');

export function addRecoveryCommands(program: Command): void {
  declareCall(
    program,
    'recover',
    'Send what one endpoint, a tenant or everyone has missed. It counts first, then watches, and fails unless all that it sent has arrived. Ctrl-C stops watching; the recovery goes on.',
    'hookline recover --since 3h --resume --dry-run',
    'hookline recover ep_… --since 2027-01-31T09:30Z --include-pending',
    'hookline recover --tenant acme --since 1d --select all --type "invoice.*"',
  )
    .argument('[endpoint]', "an endpoint's id; without it, every endpoint that the key may see", id)
    .option('--tenant <id>', "only this tenant's endpoints", id)
    .option('--since <time>', 'from when, such as 3d or 2027-01-31T09:30Z; without it, all that was missed', pastTime)
    .option('--until <time>', 'until when, if not now', pastTime)
    .addOption(
      new Option('--select <which>', 'events that were missed, all that had a delivery, or those that had none')
        .choices(SELECTIONS)
        .default('missed'),
    )
    .option('--type <patterns>', 'only these event types, such as invoice.*', items)
    .option('--tag <tag>', 'only events with this tag')
    .option('--include-pending', 'also retry pending deliveries now')
    .option('--resume', 'first resume the endpoints that a rule disabled in the period')
    .option('--dry-run', 'only count')
    .option('--detach', 'start it, and do not wait')
    .option('-y, --yes', 'in a terminal, do not ask before sending to more than one endpoint')
    .action(lazily(() => require('./recover') as typeof import('./recover'), 'recover'));

  const recoveries = declare(program, 'recoveries', 'List, show and cancel recoveries.');
  const declareOnOne = (name: string, description: string) =>
    declareCall(recoveries, name, description, `hookline recoveries ${name} rec_…`).argument(
      '<recovery>',
      "the recovery's id",
      id,
    );
  declareCall(recoveries, 'list', 'List recoveries, newest first.', 'hookline recoveries list --status running')
    .argument('[endpoint]', 'only those of this endpoint', id)
    .option('--tenant <id>', "only this tenant's", id)
    .addOption(new Option('--status <status>', 'only with this status').choices(RECOVERY_STATUSES))
    .option('-n, --limit <count>', 'the most to list', wholeNumber(1), 50)
    .action(lazily(actions, 'list'));
  declareOnOne('show', 'Show what a recovery has sent, and what has arrived.').action(lazily(actions, 'showOne'));
  declareOnOne('cancel', 'Stop a recovery. What it has sent goes on.').action(lazily(actions, 'cancel'));
}
