import { EventEmitter } from 'node:events';
import { Client, type ClientConfig, type Pool } from 'pg';
import type { Topic } from '../database';

const CHANNEL = 'hookline';
const RECONNECT_MS = 1000;

/** A process wakes its own loop if it runs one, and otherwise the workers', through NOTIFY. */
export function createWakeUps(config: ClientConfig, pool: Pool) {
  const listeners = new EventEmitter();
  /** For each topic with a NOTIFY under way, whether another is owed. */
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
      .then(() => own.query(`listen ${CHANNEL}`))
      .catch(drop);
  }

  async function notify(topic: Topic): Promise<void> {
    do {
      owed.set(topic, false);
      await pool.query(`notify ${CHANNEL}, '${topic}'`).catch(() => {});
    } while (owed.get(topic) && !closed);
    owed.delete(topic);
  }

  return {
    send(topic: Topic): void {
      if (listeners.emit(topic)) return;
      if (owed.has(topic)) owed.set(topic, true);
      else void notify(topic);
    },
    listen(topic: Topic, listener: () => void): void {
      listeners.on(topic, listener);
      if (!client) connect();
    },
    close(): void {
      closed = true;
      clearTimeout(reconnect);
      // A goodbye would wait for a server that hangs, and this connection has nothing to lose.
      client?.connection.stream.destroy();
    },
  };
}
