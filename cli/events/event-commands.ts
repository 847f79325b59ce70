import { type Command, Option } from 'commander';
import { declareCall, lazily } from '../declare';
import { id, items, milliseconds, pastTime, tags, wholeNumber } from '../terminal/option-values';

export function addEventCommands(program: Command): void {
  declareCall(
    program,
    'publish',
    'Publish events. With a type, each JSON value of the input is the data of one event. Without, the input is whole ' +
      'events: one, an array, or one a line. Data is sent byte for byte.',
    `hookline publish invoice.paid --data '{"amount": 4200}'`,
    'hookline publish invoice.paid --file invoice.json --tenant acme --wait',
    'hookline publish --id-prefix import-1 < events.ndjson',
  )
    .argument('[type]', "the events' type")
    .addOption(new Option('-d, --data <json>', 'the input').conflicts('file'))
    .option('-f, --file <path>', 'read the input from a file, not from standard input')
    .option('--tenant <id>', 'the tenant of events that name none', id)
    .addOption(
      new Option('--id <id>', "one event's id, which makes a repeat harmless").argParser(id).conflicts('idPrefix'),
    )
    .option('--id-prefix <text>', 'name events that have no id <text>-1, <text>-2 and so on', id)
    .option('--tag <tag>', 'add a tag to find the events by, such as invoice:in_123; may be repeated', tags)
    .option('--ordering-key <key>', 'keep the order of events with this key, at ordered endpoints')
    .option('--occurred-at <time>', 'when it happened, if not now', pastTime)
    .option('--contains-pii', 'send only to endpoints that may receive personal data')
    .option('--wait', 'wait until each delivery has ended, and fail unless all were delivered')
    .action(lazily(() => require('./publish') as typeof import('./publish'), 'publish'));

  declareCall(
    program,
    'relay',
    'Publish the rows that an application commits to its own PostgreSQL table hookline_outbox. It runs until it is ' +
      'stopped, and any number may run at once.',
    'hookline relay --print-sql | psql "$APP_DATABASE_URL"',
    'hookline relay --from "$APP_DATABASE_URL"',
  )
    .addOption(new Option('--from <url>', "the application's database").env('HOOKLINE_RELAY_FROM'))
    .option('--print-sql', 'print the SQL that creates the table, and exit')
    .action(lazily(() => require('../relay/relay') as typeof import('../relay/relay'), 'relay'));

  declareCall(
    program,
    'listen',
    'Run a receiver that verifies and prints webhooks. Unless it is given a secret or an endpoint, it registers an ' +
      'endpoint for itself, and deletes that when it stops. The service needs HOOKLINE_ALLOW_NETWORKS=127.0.0.0/8.',
    'hookline listen',
    'hookline listen --fail 2 --status 503',
    'hookline listen --port 9000 --secret "$SECRET"',
  )
    .option(
      '-p, --port <port>',
      'the port (default: 9000, or a free one if it registers itself)',
      wholeNumber(0, 65_535),
    )
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .addOption(new Option('--secret <secret>', 'verify with this secret or public key').env('HOOKLINE_SECRET'))
    .option('--wire <wire>', "with --secret: a wire's name, or its definition in JSON (default: any named wire)")
    .option('--endpoint <id>', "verify with this endpoint's secret", id)
    .option('--no-verify', 'accept any request, and register nothing')
    .option('--tenant <id>', 'the tenant to register with', id)
    .option('--policy <name>', 'the policy to register with')
    .option('--event-types <patterns>', 'the event types to register for', items)
    .option('--fail [count]', 'fail the first <count> requests for each event, or all', wholeNumber(0))
    .option('--status <code>', 'fail with this HTTP status (default: 500)', wholeNumber(300, 599))
    .option('--retry-after <seconds>', 'fail with this Retry-After header', wholeNumber(0))
    .option('--delay <duration>', 'wait this long before each response', milliseconds)
    .action(lazily(() => require('../listen/listen') as typeof import('../listen/listen'), 'listen'));
}
