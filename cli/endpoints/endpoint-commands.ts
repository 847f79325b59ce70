import { type Command, Option } from 'commander';
import { declare, declareCall, lazily } from '../declare';
import { header, id, items, tags, wholeNumber } from '../terminal/option-values';

const actions = () => require('./endpoints') as typeof import('./endpoints');
const polling = () => require('./poll') as typeof import('./poll');

function withFields(command: Command): Command {
  return command
    .option('--destination <json>', "in place of a URL: JSON, @file, @- for standard input, or 'poll'")
    .option('--event-types <patterns>', "the types that it gets, such as 'invoice.*,user.created'", items)
    .option('--tag <tag>', 'send it only events with one of these tags; may be repeated', tags)
    .option('--policy <name>', 'how it is retried and disabled')
    .option('--description <text>', 'a note for people')
    .option('-H, --header <header>', "'Name: value', sent with each call; may be repeated", header)
    .option('--max-in-flight <count>', 'the most calls open at once', wholeNumber(1));
}

export function declareResume(parent: Command, example: string): void {
  declareCall(parent, 'resume', 'Make a paused or disabled endpoint active again.', example)
    .argument('<endpoint>', "the endpoint's id", id)
    .action(lazily(actions, 'resume'));
}

function addPollCommand(program: Command): void {
  declareCall(
    program,
    'poll',
    'Follow a polling endpoint, and acknowledge each message once it is printed. It signs in with HOOKLINE_POLL_TOKEN, if that is set.',
    'hookline poll ep_…',
    'hookline poll ep_… --json --until-empty >> events.jsonl',
  )
    .argument('<endpoint>', "the endpoint's id", id)
    .option('-n, --limit <count>', 'stop after this many messages', wholeNumber(1))
    .option('--until-empty', 'stop when nothing is ready')
    .action(lazily(polling, 'poll'));
}

export function addEndpointCommands(program: Command): void {
  addPollCommand(program);
  const endpoints = declare(program, 'endpoints', 'List, create, change and test endpoints.');
  const declareOnOne = (name: string, description: string, example: string) =>
    declareCall(endpoints, name, description, example).argument('<endpoint>', "the endpoint's id", id);

  declareCall(endpoints, 'list', 'List endpoints, newest first.', 'hookline endpoints list --status disabled')
    .option('--tenant <id>', "only this tenant's", id)
    .addOption(new Option('--status <status>', 'only these').choices(['active', 'paused', 'disabled']))
    .option('-n, --limit <count>', 'the most to list', wholeNumber(1), 50)
    .action(lazily(actions, 'list'));

  const create = declareCall(
    endpoints,
    'create',
    'Create an endpoint, and print its secret.',
    "hookline endpoints create https://example.com/webhooks --event-types 'invoice.*'",
    'hookline endpoints create --destination @queue.json',
  );
  withFields(create)
    .argument('[url]', "the receiver's URL, unless --destination is given")
    .option('--tenant <id>', 'its tenant (default: "default")', id)
    .option('--secret <secret>', 'a secret of your own')
    .action(lazily(actions, 'create'));

  declareOnOne('show', 'Show an endpoint, with its health and backlog.', 'hookline endpoints show ep_…').action(
    lazily(actions, 'showOne'),
  );
  withFields(
    declareOnOne(
      'update',
      'Change an endpoint. The headers that are given replace all that it had.',
      'hookline endpoints update ep_… --url https://example.com/v2/webhooks',
    ),
  )
    .addOption(new Option('--any-tag', 'send it events whatever their tags').conflicts('tag'))
    .option('--url <url>', "the receiver's URL")
    .action(lazily(actions, 'update'));
  declareOnOne('test', 'Send a sample event once. Fails unless it is acknowledged.', 'hookline endpoints test ep_…')
    .option('--type <type>', "the sample's event type")
    .action(lazily(actions, 'test'));
  declareOnOne(
    'secret',
    "Print or rotate an endpoint's secret.",
    'hookline endpoints secret ep_… --rotate --overlap 1h',
  )
    .option('--rotate', 'make a new one')
    .option('--overlap <duration>', 'with --rotate, how long older ones still sign (default: 24h)')
    .action(lazily(actions, 'secret'));
  declareOnOne(
    'poll-token',
    "Replace a polling endpoint's token, and print the new one.",
    'hookline endpoints poll-token ep_…',
  ).action(lazily(polling, 'rotateToken'));
  declareOnOne('pause', 'Stop calling an endpoint.', 'hookline endpoints pause ep_…').action(lazily(actions, 'pause'));
  declareResume(endpoints, 'hookline endpoints resume ep_…');
  declareOnOne('delete', 'Delete an endpoint. Its pending deliveries fail.', 'hookline endpoints delete ep_…').action(
    lazily(actions, 'remove'),
  );
}
