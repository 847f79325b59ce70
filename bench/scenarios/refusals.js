const { startHookline } = require('../senders');
const { inParallel, medianMs } = require('../timing');
const { memoryMb } = require('../usage');

const MIB = 2 ** 20;
const AT_ONCE = 32;

const eventWith = (data) => `{"type":"load.test","data":${data}}`;
const eventOf = (bytes) => eventWith(`"${'x'.repeat(bytes)}"`);
const nested = (depth) => eventWith('['.repeat(depth) + ']'.repeat(depth));
const batchOf = (count, event) => `{"events":[${Array(count).fill(event)}]}`;

const REQUESTS = [
  ['An event just over 1 MiB', '/v1/events', eventOf(MIB)],
  ['An event of 64 MiB', '/v1/events', eventOf(64 * MIB)],
  ['A batch of 17 MiB', '/v1/events/batch', batchOf(34, eventOf(MIB / 2))],
  ['A batch of 100,000 small events', '/v1/events/batch', batchOf(100_000, eventOf(10))],
  ['Data nested 101 deep', '/v1/events', nested(101)],
  ['Data nested 500,000 deep', '/v1/events', nested(500_000)],
];

module.exports = async function* refusals(sized) {
  const hookline = await startHookline();
  for (const [name, path, text] of REQUESTS) {
    const body = Buffer.from(text);
    let status;
    async function beRefused() {
      const error = await hookline.call('POST', path, body).then(
        () => new Error(`${name} was accepted.`),
        (refusal) => refusal,
      );
      if (error.status !== 413 && error.status !== 422) throw error;
      status = String(error.status);
    }
    const ms = await medianMs(5, beRefused);
    await inParallel(sized(AT_ONCE), AT_ONCE, beRefused);
    yield { Request: name, Answer: status, 'Median ms': ms, 'Peak memory so far, MB': memoryMb(hookline.pid()).peak };
  }
};
