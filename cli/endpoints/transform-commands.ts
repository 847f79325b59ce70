import { type Command, Option } from 'commander';
import { READY_MADE_SCRIPTS } from '../../core/domain/transform/ready-made';
import { declare, declareCall, lazily } from '../declare';
import { id } from '../terminal/option-values';

const actions = () => require('./transform') as typeof import('./transform');

function withScript(command: Command): Command {
  const readyMade = new Option('--ready-made <name>', 'a ready-made script').conflicts('file');
  return command
    .option('-f, --file <file>', 'the script, or - for standard input')
    .addOption(readyMade.choices(READY_MADE_SCRIPTS.map((script) => script.id)));
}

export function addTransformCommands(program: Command): void {
  const transform = declare(program, 'transform', "Try, set and remove the script that reshapes an endpoint's events.");
  const declareOnOne = (name: string, description: string, ...examples: string[]) =>
    declareCall(transform, name, description, ...examples).argument('<endpoint>', "the endpoint's id", id);

  const preview = declareCall(
    transform,
    'preview',
    'Print the request that a script makes of an event, and send nothing. Fails if the script does.',
    `hookline transform preview -f slack.js --type invoice.paid --data '{"amount": 4200}'`,
    'hookline transform preview --endpoint ep_… --event evt_…',
  );
  withScript(preview)
    .option('--endpoint <id>', 'use its URL, metadata and variables, and its script unless one is given', id)
    .addOption(new Option('--event <id>', 'a stored event').conflicts(['type', 'data']))
    .option('--type <type>', "an example event's type")
    .option('--data <json>', "its data (default: the type's example)")
    .action(lazily(actions, 'preview'));

  withScript(declareOnOne('set', "Set an endpoint's script.", 'hookline transform set ep_… --ready-made slack')).action(
    lazily(actions, 'set'),
  );
  declareOnOne('show', "Print an endpoint's script.", 'hookline transform show ep_… > slack.js').action(
    lazily(actions, 'showScript'),
  );
  declareOnOne('remove', "Remove an endpoint's script.", 'hookline transform remove ep_…').action(
    lazily(actions, 'remove'),
  );
}
