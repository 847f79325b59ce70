const BAR_WIDTH = 30;
const STEPS_IN_A_LOG = 10;

/** Draws on standard error: over itself in a terminal, and elsewhere as a line for each tenth. */
export function progressBar() {
  const stream = process.stderr;
  let lastStep = -1;
  return {
    update(done: number, total: number): void {
      const share = total === 0 ? 1 : Math.min(1, done / total);
      const bar = '#'.repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '.');
      const line = `[${bar}] ${done.toLocaleString('en-US')} of ${total.toLocaleString('en-US')}`;
      const step = Math.floor(share * STEPS_IN_A_LOG);
      if (stream.isTTY) stream.write(`\r${line}\x1b[K`);
      else if (step !== lastStep) stream.write(`${line}\n`);
      lastStep = step;
    },
    end(): void {
      if (stream.isTTY) stream.write('\n');
    },
  };
}
