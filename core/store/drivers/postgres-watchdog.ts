// A server that hangs, or that a failover has replaced, closes no connection, and a query would wait on it for ever.
// A plain timeout would also end legitimate long work, such as a migration. So when a connection has waited in silence,
// the server is asked on a new one what it is doing, and the silent one is cut unless its statement is running there.
import type { Socket } from 'node:net';
import { Client, type ClientConfig, DatabaseError, type PoolClient } from 'pg';

const CHECK_EVERY_MS = 1000;

/**
 * Statements are found by their label, since behind a pooler a connection has no backend of its own. A backend is still
 * idle while a large statement is on its way to it.
 */
const AT_WORK = `
  select label from unnest($1::text[]) label
  where current_setting('track_activities') = 'off' or exists (
    select from pg_stat_activity
    where starts_with(query, label) and (state not like 'idle%' or state_change > now() - interval '10 seconds'))`;

interface Watched {
  client: PoolClient & { readyForQuery?: boolean };
  socket: Socket;
  /** The comment that begins each of its statements. */
  label: string;
  /** How much it had read at the last check, if it was waiting then. */
  bytesRead: number | null;
}

const isSilent = ({ client, socket, bytesRead }: Watched) => !client.readyForQuery && socket.bytesRead === bytesRead;

async function labelsAtWork(config: ClientConfig, labels: string[]): Promise<string[]> {
  const probe = new Client({ ...config, query_timeout: config.connectionTimeoutMillis });
  probe.on('error', () => {});
  try {
    await probe.connect();
    return (await probe.query(AT_WORK, [labels])).rows.map((row) => row.label);
  } catch (error) {
    // A refusal, as when all connections are taken, comes from a server that is alive.
    return error instanceof DatabaseError ? labels : [];
  } finally {
    void probe.end();
    probe.connection.stream.destroy();
  }
}

export function createWatchdog(config: ClientConfig) {
  const watched = new Set<Watched>();
  let asking = false;

  async function check(): Promise<void> {
    if (asking) return;
    const silent = [...watched].filter(isSilent);
    for (const it of watched) it.bytesRead = it.client.readyForQuery ? null : it.socket.bytesRead;
    if (silent.length === 0) return;
    asking = true;
    const atWork = await labelsAtWork(
      config,
      silent.map(({ label }) => label),
    );
    asking = false;
    for (const { label, socket } of silent.filter(isSilent)) {
      if (!atWork.includes(label)) socket.destroy(new Error('PostgreSQL does not answer'));
    }
  }

  const timer = setInterval(check, CHECK_EVERY_MS).unref();

  return {
    watch(client: PoolClient, label: string): void {
      const socket = (client as unknown as Client).connection.stream as Socket;
      const entry: Watched = { client, socket, label, bytesRead: null };
      watched.add(entry);
      client.once('end', () => watched.delete(entry));
    },
    /** Call when the pool has ended. A server that hangs would keep its connections, and so this process, alive. */
    close(): void {
      clearInterval(timer);
      for (const { socket } of watched) socket.destroySoon();
    },
  };
}
