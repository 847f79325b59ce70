// A commit wakes the loop that has new work. A process that runs that loop wakes its own. One that does not, such as
// `hookline api`, must reach the workers' processes.
import { EventEmitter } from 'node:events';
import { Client, type ClientConfig } from 'pg';
import type { Topic } from '../database';

interface WakeUps {
  send(topic: Topic): void;
  listen(topic: Topic, listener: () => void): void;
  close(): void;
}

const CHANNEL = 'hookline';
const RECONNECT_MS = 1000;
const POLL_MS = 100;

/** Through LISTEN and NOTIFY. `execute` runs a statement on the pool. */
export function createWakeUps(
  config: ClientConfig,
  label: string,
  execute: (statement: string) => Promise<unknown>,
): WakeUps {
  const listeners = new EventEmitter();
  /** For each topic with a NOTIFY under way, whether another must follow it. */
  const owed = new Map<Topic, boolean>();
  let client: Client | null = null;
  let reconnect: NodeJS.Timeout | undefined;
  let closed = false;

  function connect(): void {
    const own = (client = new Client(config));
    const drop = () => void own.connection.stream.destroy();
    own.on('error', drop);
    own.on('end', () => (reconnect = closed ? undefined : setTimeout(connect, RECONNECT_MS)));
    own.on('notification', ({ payload }) => listeners.emit(payload ?? ''));
    own
      .connect()
      .then(() => own.query(`${label}listen ${CHANNEL}`))
      .catch(drop);
  }

  async function notify(topic: Topic): Promise<void> {
    do {
      owed.set(topic, false);
      await execute(`notify ${CHANNEL}, '${topic}'`).catch(() => {});
    } while (owed.get(topic) && !closed);
    owed.delete(topic);
  }

  return {
    send(topic) {
      // Any process may have the poll that waits for an endpoint, so they must all be told.
      if (listeners.emit(topic) && topic !== 'pull') return;
      if (owed.has(topic)) owed.set(topic, true);
      else void notify(topic);
    },
    listen(topic, listener) {
      listeners.on(topic, listener);
      if (!client) connect();
    },
    close() {
      closed = true;
      clearTimeout(reconnect);
      // An orderly end would wait for a server that hangs, and this connection has nothing to lose.
      client?.connection.stream.destroy();
    },
  };
}

/** LISTEN needs a session, which a pooler does not give. Behind one, every loop is woken often to look for itself. */
export function pollForWakeUps(): WakeUps {
  const listeners = new EventEmitter();
  const timer = setInterval(() => listeners.eventNames().forEach((topic) => listeners.emit(topic)), POLL_MS).unref();
  return {
    send: (topic) => void listeners.emit(topic),
    listen: (topic, listener) => void listeners.on(topic, listener),
    close: () => clearInterval(timer),
  };
}
