import { setTimeout as sleep } from 'node:timers/promises';

const ANSWER_WITHIN_MS = 2000;

/** Null when every probe has succeeded in time; otherwise which have not, in words. */
export async function whoIsSilent(probes: Record<string, Promise<unknown>>): Promise<string | null> {
  const failures = Object.entries(probes).map(async ([name, probe]) => {
    const inTime = Promise.race([probe.then(() => true), sleep(ANSWER_WITHIN_MS, false, { ref: false })]);
    return (await inTime.catch(() => false)) ? [] : `${name} does not answer.`;
  });
  return (await Promise.all(failures)).flat().join(' ') || null;
}
