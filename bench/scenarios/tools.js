const { execFile } = require('node:child_process');
const { randomUUID } = require('node:crypto');
const { promisify } = require('node:util');
const { Hookline } = require('../../dist/client');
const { createVerifier } = require('../../dist/client/verify');
const { startReceivers } = require('../../test/support/receiver');
const { PROGRAM } = require('../../test/support/service');
const { startHookline } = require('../senders');
const { elapsedMs, inParallel, medianMs } = require('../timing');
const { comparePublishers } = require('../publishers');
const { openWarmTraffic } = require('../traffic');
const { settle } = require('../usage');

/** The client, the verifier and the CLI. The first row of publishing, and of processes, is the same work without them. */
module.exports = async function* tools(sized) {
  const hookline = await startHookline();
  const traffic = await openWarmTraffic(hookline, 'direct', sized);
  const client = new Hookline({ url: hookline.url, apiKey: hookline.adminKey });
  const [calls, listed, lines] = [sized(3000), sized(4000), sized(10_000)];

  const post = (headers) => hookline.call('POST', '/v1/events', traffic.nextEvent(), headers);
  yield* await comparePublishers(traffic, calls, {
    "The benchmark's own HTTP calls": () => post(),
    'The same with an `Idempotency-Key`': () => post({ 'idempotency-key': randomUUID() }),
    'Client: `events.publish`, which sends such a key': () => client.events.publish(JSON.parse(traffic.nextEvent())),
  });

  const receiver = (await startReceivers()).add(204);
  const { secret } = await client.endpoints.create({ url: receiver.url });
  await client.events.publish({ type: 'load.test', data: 'x'.repeat(1000) });
  const [{ raw, headers }] = await receiver.received(1);
  const verify = createVerifier({ secret });

  function node(args, input = '') {
    const env = { HOOKLINE_URL: hookline.url, HOOKLINE_API_KEY: hookline.adminKey };
    const run = promisify(execFile)(process.execPath, args, { env, maxBuffer: Infinity });
    run.child.stdin.end(input);
    return run;
  }
  const ndjson = Array.from({ length: lines }, () => traffic.nextEvent()).join('\n');

  const bulk = [
    ['Client: `deliveries.list`', listed, () => client.deliveries.list({ limit: 250 }).toArray(listed)],
    ['Verifier: a 1 KB webhook', lines, () => inParallel(lines, 1, () => verify(raw, headers))],
    ['`hookline publish`, from NDJSON', lines, () => node([PROGRAM, 'publish'], ndjson)],
    ['`hookline deliveries list`', listed, () => node([PROGRAM, 'deliveries', 'list', `--limit=${listed}`])],
  ];
  for (const [name, count, work] of bulk) {
    await settle();
    yield { Task: name, Items: count, 'Items/s': (1000 * count) / (await elapsedMs(work)) };
  }

  const commands = [
    ['Node, doing nothing', ['--eval', '0']],
    ['Loading `hookline/client`', [require.resolve('../../dist/client')]],
    ['`hookline --help`', [PROGRAM, '--help']],
    ['`hookline endpoints list`', [PROGRAM, 'endpoints', 'list']],
  ];
  for (const [name, args] of commands) yield { Process: name, 'Median ms': await medianMs(5, () => node(args)) };
};
