import type { Connection } from './connection';

/** Open connections that no call is using, under a key for the origin and the TLS identity. */
export interface IdleConnections {
  /** The most recently used one that goes to one of `addresses`. Any that go elsewhere are closed on the way. */
  take(key: string, addresses: string[]): Connection | undefined;
  /** Call once for a new connection, so that it is forgotten when it closes. */
  track(connection: Connection): void;
  put(key: string, connection: Connection): void;
  /** Closes those that are idle now, and from then on each one that is put back. */
  close(): void;
}

/** Over all receivers, so that a sweep of many thousand endpoints cannot use up the process's files. */
const MAX_IDLE = 1024;

export function createIdleConnections(): IdleConnections {
  const stacks = new Map<string, Connection[]>();
  /** In the order in which they fell idle. */
  const keys = new Map<Connection, string>();
  let closed = false;

  function forget(connection: Connection): void {
    const key = keys.get(connection);
    if (key === undefined) return;
    keys.delete(connection);
    const stack = stacks.get(key) ?? [];
    stack.splice(stack.lastIndexOf(connection), 1);
    if (stack.length === 0) stacks.delete(key);
  }

  function discard(connection: Connection): void {
    forget(connection);
    connection.close();
  }

  return {
    take(key, addresses) {
      for (let newest; (newest = stacks.get(key)?.at(-1)); newest.close()) {
        forget(newest);
        if (!newest.socket.destroyed && addresses.includes(newest.address)) return newest;
      }
      return undefined;
    },

    track(connection) {
      connection.socket.once('close', () => forget(connection));
    },

    put(key, connection) {
      if (closed || connection.socket.destroyed) return connection.close();
      const stack = stacks.get(key);
      if (stack) stack.push(connection);
      else stacks.set(key, [connection]);
      keys.set(connection, key);
      if (keys.size > MAX_IDLE) discard(keys.keys().next().value as Connection);
    },

    close() {
      closed = true;
      for (const connection of keys.keys()) discard(connection);
    },
  };
}
