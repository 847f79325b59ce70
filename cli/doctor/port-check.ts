import { once } from 'node:events';
import { createServer } from 'node:net';
import { localUrl } from '../../runtime/local-url';
import type { Settings } from '../../runtime/settings/settings';
import { LOOPBACK } from '../../runtime/embedded-temporal/temporal-ports';
import { type Finding, ok, problem } from './finding';

const ANSWER_WITHIN_MS = 5000;

/** Why the port cannot be opened, as an error's code, or null. */
async function obstacleTo(host: string, port: number): Promise<string | null> {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(port, host), 'listening');
    await once(server.close(), 'close');
    return null;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code!;
  }
}

/** Null if what has the port is not Hookline. */
async function askService(url: string): Promise<Finding | null> {
  const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
  const answer = await fetch(`${url}/readyz`, { signal, redirect: 'manual' }).catch(() => null);
  if (!answer?.headers.has('x-request-id')) return null;
  if (answer.ok) return ok(`Hookline is running at ${url}, and is ready.`);
  if (answer.status !== 503) return null;
  return problem(`Hookline is running at ${url}, but is not ready.`, 'See the store and Temporal here, and its log.');
}

/** Either Hookline is running on these ports, or it could. */
export async function checkPorts({ host, port, temporal }: Settings): Promise<Finding> {
  const wanted: [setting: string, host: string, port: number][] = [['HOOKLINE_PORT', host, port]];
  if (temporal.address === null) {
    wanted.push(['HOOKLINE_TEMPORAL_PORT', LOOPBACK, temporal.port]);
    wanted.push(['HOOKLINE_TEMPORAL_UI_PORT', LOOPBACK, temporal.uiPort]);
  }
  for (const [setting, address, number] of wanted) {
    const obstacle = await obstacleTo(address, number);
    if (obstacle === null) continue;
    if (obstacle !== 'EADDRINUSE') {
      return problem(
        `Port ${number} of ${address} cannot be opened (${obstacle}).`,
        `Check HOOKLINE_HOST and ${setting}.`,
      );
    }
    const service = setting === 'HOOKLINE_PORT' ? await askService(localUrl(host, port)) : null;
    return service ?? problem(`Port ${number} is in use by another program.`, `Free it, or set ${setting} to another.`);
  }
  return ok(`Hookline is not running, and its ports are free: ${wanted.map((it) => it[2]).join(', ')}.`);
}
