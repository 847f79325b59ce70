import { type Command, Option } from 'commander';
import { DELIVERY_STATUSES } from '../../core/domain/delivery/delivery';
import { declare, declareCall, lazily } from '../declare';
import { declareResume } from '../endpoints/endpoint-commands';
import { id, pastTime, wholeNumber } from '../terminal/option-values';

const actions = () => require('./deliveries') as typeof import('./deliveries');
const recoveryActions = () => require('./recoveries') as typeof import('./recoveries');

function withFilters(command: Command): Command {
  const statuses = [...DELIVERY_STATUSES, 'undelivered'];
  return command
    .option('--endpoint <id>', 'only to this endpoint', id)
    .option('--tenant <id>', "only this tenant's", id)
    .option('--event <id>', 'only of this event', id)
    .option('--type <type>', 'only of this event type')
    .addOption(new Option('--status <status>', '"undelivered" is failed, dead or exhausted').choices(statuses));
}

function addLogCommands(program: Command): void {
  const deliveries = declare(program, 'deliveries', 'List, show and follow deliveries.');
  const declareOnOne = (name: string, description: string) =>
    declareCall(deliveries, name, description, `hookline deliveries ${name} dlv_…`).argument(
      '<delivery>',
      "the delivery's id",
      id,
    );

  const list = 'hookline deliveries list --status undelivered --since 2h';
  withFilters(declareCall(deliveries, 'list', 'List deliveries, newest first.', list))
    .option('--error-class <class>', 'only with this last error, such as timeout or http_5xx')
    .option('--since <time>', 'only those made since, such as 2h or 2027-01-31T09:30Z', pastTime)
    .option('--until <time>', 'only those made before', pastTime)
    .option('-n, --limit <count>', 'the most to list', wholeNumber(1), 50)
    .action(lazily(actions, 'list'));
  declareOnOne('show', 'Show a delivery: each attempt, why it failed, and what comes next.')
    .option('-v, --verbose', 'with the headers and the body that were sent')
    .action(lazily(actions, 'showOne'));
  withFilters(
    declareCall(
      deliveries,
      'follow',
      'Print deliveries as they change. Given one, print its attempts until it ends, and fail unless it was delivered.',
      'hookline deliveries follow --endpoint ep_…',
      'hookline deliveries follow dlv_…',
    ),
  )
    .argument('[delivery]', "one delivery's id", id)
    .action(lazily(() => require('./follow') as typeof import('./follow'), 'follow'));
  declareOnOne('retry', "Make a pending delivery's next attempt now.").action(lazily(actions, 'retry'));
  declareOnOne('cancel', 'Stop a pending delivery.').action(lazily(actions, 'cancel'));
}

function addRecoveryCommands(program: Command): void {
  declareCall(
    program,
    'recover',
    'Replay every event that an endpoint missed. Ctrl-C stops watching; the recovery goes on.',
    'hookline recover ep_… --since 3d --dry-run',
    'hookline recover ep_… --since 2027-01-31T09:30Z --include-pending',
  )
    .argument('<endpoint>', "the endpoint's id", id)
    .requiredOption('--since <time>', 'from when, such as 3d or 2027-01-31T09:30Z', pastTime)
    .option('--until <time>', 'until when, if not now', pastTime)
    .option('--include-pending', 'also retry pending deliveries now')
    .option('--dry-run', 'only count')
    .option('--detach', 'start it, and do not wait')
    .action(lazily(recoveryActions, 'recover'));

  const recoveries = declare(program, 'recoveries', 'List and cancel recoveries.');
  declareCall(recoveries, 'list', "List an endpoint's recoveries, newest first.", 'hookline recoveries list ep_…')
    .argument('<endpoint>', "the endpoint's id", id)
    .option('-n, --limit <count>', 'the most to list', wholeNumber(1), 50)
    .action(lazily(recoveryActions, 'list'));
  declareCall(
    recoveries,
    'cancel',
    'Stop a recovery. What it has replayed goes on.',
    'hookline recoveries cancel rec_…',
  )
    .argument('<recovery>', "the recovery's id", id)
    .action(lazily(recoveryActions, 'cancel'));
}

export function addDeliveryCommands(program: Command): void {
  addLogCommands(program);
  program.commandsGroup('Put things right:');
  declareResume(program, 'hookline resume ep_…');
  declareCall(
    program,
    'replay',
    'Send an event to an endpoint again, as a new delivery.',
    'hookline replay dlv_… --wait',
    'hookline replay ep_… evt_…',
  )
    .argument('<id>', "a delivery's id; or an endpoint's, followed by an event's", id)
    .argument('[event]', "the event's id", id)
    .option('--wait', 'wait until it has ended, and fail unless it was delivered')
    .action(lazily(actions, 'replay'));
  addRecoveryCommands(program);
}
