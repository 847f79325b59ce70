// The options that the commands on the logs of events and deliveries have in common.
import { type Command, Option } from 'commander';
import { oneTag, pastTime } from './terminal/option-values';

export const withTagFilter = (command: Command) =>
  command.option('--tag <tag>', 'only of events with this tag', oneTag);

export function withPeriod(command: Command): Command {
  return command
    .option('--since <time>', 'only those made since, such as 2h or 2027-01-31T09:30Z', pastTime)
    .option('--until <time>', 'only those made until', pastTime);
}

export function withFormat(command: Command): Command {
  const option = new Option('--format <format>', 'how to write it').choices(['ndjson', 'csv']).default('ndjson');
  return command.addOption(option.conflicts('json'));
}
