import type { Command } from 'commander';
import { declare, declareCall, lazily } from '../declare';
import { withFormat, withPeriod, withTagFilter } from '../log-options';
import { id, wholeNumber } from '../terminal/option-values';

const actions = () => require('./event-log') as typeof import('./event-log');

function withFilters(command: Command): Command {
  command.option('--tenant <id>', "only this tenant's", id).option('--type <type>', 'only of this type');
  return withPeriod(withTagFilter(command));
}

export function addEventLogCommands(program: Command): void {
  const events = declare(program, 'events', 'List, show, export and erase events.');
  const declareOnOne = (name: string, description: string) =>
    declareCall(events, name, description, `hookline events ${name} evt_…`)
      .argument('<event>', "the event's id", id)
      .option('--tenant <id>', 'its tenant, if several have an event with this id', id);

  const list = 'List events, newest first. With --since, oldest first.';
  withFilters(declareCall(events, 'list', list, 'hookline events list --tag invoice:in_123'))
    .option('-n, --limit <count>', 'the most to list', wholeNumber(1), 50)
    .action(lazily(actions, 'list'));
  declareOnOne('show', 'Show an event, with its data and its deliveries.').action(lazily(actions, 'showOne'));
  const exporting = declareCall(
    events,
    'export',
    'Write every event that passes the filters, with its data, to standard output.',
    'hookline events export --tenant acme --since 7d > events.ndjson',
  );
  withFormat(withFilters(exporting)).action(lazily(actions, 'exportEvents'));
  declareOnOne('erase', "Erase an event's data and tags for good, and cancel its pending deliveries.").action(
    lazily(actions, 'erase'),
  );
}
