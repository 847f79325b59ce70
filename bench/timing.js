/** The value that a share `q` of the samples lie below. */
function quantile(samples, q) {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * q))];
}

async function elapsedMs(work) {
  const startedMs = performance.now();
  await work();
  return performance.now() - startedMs;
}

/** The median time of some runs, one after another. */
async function medianMs(runs, work) {
  const times = [];
  while (times.length < runs) times.push(await elapsedMs(work));
  return quantile(times, 0.5);
}

/** Calls `work` with each index below `count`, with up to `width` calls open at once. */
async function inParallel(count, width, work) {
  let next = 0;
  const workThrough = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: width }, workThrough));
}

module.exports = { elapsedMs, inParallel, medianMs, quantile };
