const { startService } = require('../../test/support/service');
const { elapsedMs, quantile } = require('../timing');
const { memoryMb } = require('../usage');

module.exports = async function* startup() {
  let service;
  const firstMs = await elapsedMs(async () => (service = await startService()));
  const stops = [];
  const starts = [];
  while (starts.length < 3) {
    stops.push(await elapsedMs(() => service.kill('SIGTERM')));
    starts.push(await elapsedMs(service.start));
  }
  yield {
    'First start s': firstMs / 1000,
    'Later start s': quantile(starts, 0.5) / 1000,
    'Stop s': quantile(stops, 0.5) / 1000,
    'Memory MB': memoryMb(service.pid()).now,
  };
};
