// A server that hangs, or that a failover has replaced, closes no connection, and a query would wait on it for ever.
// A plain timeout would also end honest long work, such as a migration. So when a connection has waited in silence,
// the server is asked on a new one what it is doing, and the silent one is cut unless it is being worked for.
import type { Socket } from 'node:net';
import { Client, type ClientConfig, DatabaseError, type PoolClient } from 'pg';

const LOOK_EVERY_MS = 1000;

/** A backend is idle while a large statement is still on its way to it. */
const AT_WORK = `
  select pid from pg_stat_activity where pid = any($1)
  and (state not like 'idle%' or state_change > now() - interval '10 seconds')`;

interface Watched {
  client: PoolClient & { readyForQuery?: boolean };
  socket: Socket;
  /** Its process on the server, once it has said. */
  pid: number | null;
  /** What it had read at the last look, if it was waiting then. */
  bytesRead: number | null;
}

const isSilent = ({ client, socket, bytesRead }: Watched) => !client.readyForQuery && socket.bytesRead === bytesRead;

async function pidsAtWork(config: ClientConfig, pids: (number | null)[]): Promise<(number | null)[]> {
  const probe = new Client({ ...config, query_timeout: config.connectionTimeoutMillis });
  probe.on('error', () => {});
  try {
    await probe.connect();
    return [null, ...(await probe.query(AT_WORK, [pids])).rows.map((row) => row.pid)];
  } catch (error) {
    // A refusal, as when all connections are taken, comes from a server that is alive.
    return error instanceof DatabaseError ? pids : [];
  } finally {
    void probe.end();
    probe.connection.stream.destroy();
  }
}

export function createWatchdog(config: ClientConfig) {
  const watched = new Set<Watched>();
  let asking = false;

  async function look(): Promise<void> {
    if (asking) return;
    const silent = [...watched].filter(isSilent);
    for (const it of watched) it.bytesRead = it.client.readyForQuery ? null : it.socket.bytesRead;
    if (silent.length === 0) return;
    asking = true;
    const pids = silent.map(({ pid }) => pid);
    const atWork = await pidsAtWork(config, pids);
    asking = false;
    for (const { pid, socket } of silent.filter(isSilent)) {
      if (!atWork.includes(pid)) socket.destroy(new Error('PostgreSQL does not answer'));
    }
  }

  const timer = setInterval(look, LOOK_EVERY_MS).unref();

  return {
    watch(client: PoolClient, pid: Promise<number>): void {
      const socket = (client as unknown as Client).connection.stream as Socket;
      const entry: Watched = { client, socket, pid: null, bytesRead: null };
      watched.add(entry);
      client.once('end', () => watched.delete(entry));
      pid.then(
        (known) => (entry.pid = known),
        () => {},
      );
    },
    /** Call when the pool has ended. A server that hangs would keep its connections, and so this process, alive. */
    close(): void {
      clearInterval(timer);
      for (const { socket } of watched) socket.destroySoon();
    },
  };
}
