import { randomInt } from 'node:crypto';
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
  /** The port that people open, where a proxy listens; and the UI's own, behind it. */
  ui: number;
  uiUpstream: number;
  http: number;
  metrics: number;
}

/**
 * Where the UI listens behind its proxy. A web page could find a port by trying them all, but not one of 16 million
 * addresses as well. Linux alone has them all: other systems have only 127.0.0.1.
 */
export function chooseUiUpstreamHost(): string {
  return process.platform === 'linux' ? `127.${randomInt(1, 255)}.${randomInt(256)}.${randomInt(1, 255)}` : LOOPBACK;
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
 * Checks that the two configured ports are free, and picks the others. Temporal would pick those itself, but the address
 * guard has to know them. All are held until the last is known, so that they differ.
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
      uiUpstream: hold(await listenOn(0)),
      http: hold(await listenOn(0)),
      metrics: hold(await listenOn(0)),
    };
  } finally {
    await Promise.all(held.map((server) => once(server.close(), 'close')));
  }
}
