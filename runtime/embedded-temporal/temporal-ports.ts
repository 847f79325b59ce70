import { once } from 'node:events';
import { createServer, type AddressInfo, type Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { StartupError } from '../startup-error';

export const LOOPBACK = '127.0.0.1';

/** How long a server that was just killed gets to let go of its ports. */
const RELEASE_WAIT_MS = 2_000;
const RELEASE_POLL_MS = 25;

export interface TemporalPorts {
  frontend: number;
  ui: number;
  http: number;
  metrics: number;
}

async function listenOn(port: number): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).listen(port, LOOPBACK);
  await once(server, 'listening');
  return server;
}

async function listenOnceFree(port: number, setting: string): Promise<Server> {
  const deadlineMs = Date.now() + RELEASE_WAIT_MS;
  for (;;) {
    try {
      return await listenOn(port);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== 'EADDRINUSE')
        throw new StartupError(`Port ${port} cannot be opened (${code}): set ${setting} to another.`);
      if (Date.now() > deadlineMs)
        throw new StartupError(`Port ${port} is in use: free it, or set ${setting} to another.`);
      await sleep(RELEASE_POLL_MS);
    }
  }
}

/**
 * Checks that the two configured ports are free, and picks two more. Temporal would pick those itself, but the address
 * guard has to know them. All four are held until the last is known, so that they differ.
 */
export async function choosePorts({ port, uiPort }: { port: number; uiPort: number }): Promise<TemporalPorts> {
  const held: Server[] = [];
  const hold = (server: Server) => {
    held.push(server);
    return (server.address() as AddressInfo).port;
  };
  try {
    return {
      frontend: hold(await listenOnceFree(port, 'HOOKLINE_TEMPORAL_PORT')),
      ui: hold(await listenOnceFree(uiPort, 'HOOKLINE_TEMPORAL_UI_PORT')),
      http: hold(await listenOn(0)),
      metrics: hold(await listenOn(0)),
    };
  } finally {
    await Promise.all(held.map((server) => once(server.close(), 'close')));
  }
}
