import { type Command, Option } from 'commander';
import { DELIVERY_STATUSES } from '../../core/domain/delivery/delivery';
import { declare, declareCall, lazily } from '../declare';
import { declareResume } from '../endpoints/endpoint-commands';
import { withFormat, withPeriod, withTagFilter } from '../log-options';
import { addRecoveryCommands } from '../recoveries/recovery-commands';
import { id, wholeNumber } from '../terminal/option-values';

const actions = () => require('./deliveries') as typeof import('./deliveries');

const STATUS_GROUPS = {
  undelivered: '"undelivered" is failed, dead or exhausted',
  missed: '"missed" is each event that has still not arrived',
};

function withFilters(command: Command, groups: (keyof typeof STATUS_GROUPS)[] = ['undelivered']): Command {
  const meaning = groups.map((group) => STATUS_GROUPS[group]).join('; ');
  return withTagFilter(command)
    .option('--endpoint <id>', 'only to this endpoint', id)
    .option('--tenant <id>', "only this tenant's", id)
    .option('--event <id>', 'only of this event', id)
    .option('--type <type>', 'only of this event type')
    .addOption(new Option('--status <status>', meaning).choices([...DELIVERY_STATUSES, ...groups]));
}

function withLogFilters(command: Command): Command {
  const errorClass = 'only with this last error, such as timeout or http_5xx';
  return withPeriod(withFilters(command, ['undelivered', 'missed']).option('--error-class <class>', errorClass));
}

function addLogCommands(program: Command): void {
  const deliveries = declare(program, 'deliveries', 'List, show, follow and export deliveries.');
  const declareOnOne = (name: string, description: string) =>
    declareCall(deliveries, name, description, `hookline deliveries ${name} dlv_…`).argument(
      '<delivery>',
      "the delivery's id",
      id,
    );

  const list = 'hookline deliveries list --status missed --since 2h';
  withLogFilters(declareCall(deliveries, 'list', 'List deliveries, newest first.', list))
    .option('-n, --limit <count>', 'the most to list', wholeNumber(1), 50)
    .action(lazily(actions, 'list'));
  const exporting = declareCall(
    deliveries,
    'export',
    'Write every delivery that passes the filters, with its attempts, to standard output.',
    'hookline deliveries export --tenant acme --since 30d --format csv > deliveries.csv',
  );
  withFormat(withLogFilters(exporting)).action(
    lazily(() => require('./export') as typeof import('./export'), 'exportDeliveries'),
  );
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
