// CPU time and memory of what a scenario has started. They come from Linux's /proc, and are NaN where there is none.
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');

const HAS_PROC = process.platform === 'linux';
const MS_PER_TICK = 10;

function readProcess(pid) {
  try {
    const [, name, rest] = /\((.*)\) (.*)/s.exec(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
    const fields = rest.split(' ').map(Number);
    // User and system time: its own, and that of its children that have ended.
    const ticks = fields[11] + fields[12] + fields[13] + fields[14];
    return [{ pid: Number(pid), name, parent: fields[1], cpuMs: ticks * MS_PER_TICK }];
  } catch {
    return []; // It ended after the folder was listed.
  }
}

function cpuSoFarMs() {
  if (!HAS_PROC) return { sender: NaN, temporal: NaN, database: NaN };
  const pids = fs.readdirSync('/proc').filter((entry) => /^\d+$/.test(entry));
  const processes = pids.flatMap(readProcess);
  const sums = { sender: 0, temporal: 0, database: 0 };
  (function addChildrenOf(parent) {
    for (const { pid, name, cpuMs } of processes.filter((each) => each.parent === parent)) {
      sums[name.startsWith('temporal') ? 'temporal' : /^(postgres|redis)/.test(name) ? 'database' : 'sender'] += cpuMs;
      addChildrenOf(pid);
    }
  })(process.pid);
  return sums;
}

/** Gives a function that tells the CPU milliseconds since now of the `sender`, `temporal` and `database`, over `per`. */
function startCpuClock() {
  const before = cpuSoFarMs();
  return (per = 1) =>
    Object.fromEntries(Object.entries(cpuSoFarMs()).map(([part, ms]) => [part, (ms - before[part]) / per]));
}

/** Waits until work in the background has died down, so that it is not charged to the next measurement. */
async function settle({ atMostMs = 10_000, quietForMs = 300 } = {}) {
  for (const giveUpAt = Date.now() + atMostMs; Date.now() < giveUpAt;) {
    const cpuSince = startCpuClock();
    await sleep(quietForMs);
    const { sender, temporal, database } = cpuSince(quietForMs);
    if (!(sender + temporal + database > 0.1)) return;
  }
}

/** A process's resident memory, now and at its highest. */
function memoryMb(pid) {
  const status = HAS_PROC ? fs.readFileSync(`/proc/${pid}/status`, 'utf8') : '';
  const field = (name) => Math.round((new RegExp(`${name}:\\s*(\\d+)`).exec(status)?.[1] * 1024) / 1e6);
  return { now: field('VmRSS'), peak: field('VmHWM') };
}

module.exports = { memoryMb, settle, startCpuClock };
