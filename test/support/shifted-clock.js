// A test loads this file for `createShiftedClock`. The service loads it by `--require`, and its `Date.now` then follows
// an offset that the test writes to a file. The machine's own clock is not touched.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/** Give `nodeArgs` and `env` to `startService`. A `set` takes effect within moments. */
function createShiftedClock() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hookline-clock-'));
  const file = path.join(folder, 'offset');
  function set(offsetMs) {
    fs.writeFileSync(`${file}~`, String(offsetMs));
    fs.renameSync(`${file}~`, file);
  }
  set(0);
  return {
    nodeArgs: ['--require', __filename],
    env: { SHIFTED_CLOCK_FILE: file },
    set,
    close: () => fs.rmSync(folder, { recursive: true, force: true }),
  };
}

function followOffset(file) {
  const trueNow = Date.now;
  const read = () => Number(fs.readFileSync(file, 'utf8'));
  let offsetMs = read();
  setInterval(() => (offsetMs = read()), 50).unref();
  Date.now = () => trueNow() + offsetMs;
}

if (process.env.SHIFTED_CLOCK_FILE) followOffset(process.env.SHIFTED_CLOCK_FILE);

module.exports = { createShiftedClock };
