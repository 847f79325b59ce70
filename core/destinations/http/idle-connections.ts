import type { Connection } from './connection';

/** Open connections that no call is using, under a key for the origin and the TLS identity. */
export interface IdleConnections {
  /** The most recently used one that goes to one of `addresses`. Any that go elsewhere are closed on the way. */
  take(key: string, addresses: string[]): Connection | undefined;
  /** Call once for a new connection, so that it is forgotten when it closes. */
  track(key: string, connection: Connection): void;
  put(key: string, connection: Connection): void;
  /** Closes those that are idle now, and from then on each one that is put back. */
  close(): void;
}

/** Over all receivers, so that a sweep of many thousand endpoints cannot use up the process's files. */
const MAX_IDLE = 1024;

export function createIdleConnections(): IdleConnections {
  /** Each in the order in which they fell idle. A key stays while its connections are in use, and goes as one closes. */
  const stacks = new Map<string, Connection[]>();
  let count = 0;
  let closed = false;

  function forget(key: string, connection: Connection): void {
    const stack = stacks.get(key) ?? [];
    const at = stack.indexOf(connection);
    if (at !== -1) count -= stack.splice(at, 1).length;
    if (stack.length === 0) stacks.delete(key);
  }

  function closeOneOfOldestKey(): void {
    for (const [key, [oldest]] of stacks) {
      if (!oldest) continue;
      forget(key, oldest);
      return oldest.close();
    }
  }

  return {
    take(key, addresses) {
      for (let newest; (newest = stacks.get(key)?.pop()); newest.close()) {
        count--;
        if (!newest.socket.destroyed && addresses.includes(newest.address)) return newest;
      }
      return undefined;
    },

    track(key, connection) {
      connection.socket.once('close', () => forget(key, connection));
    },

    put(key, connection) {
      if (closed || connection.socket.destroyed) return connection.close();
      const stack = stacks.get(key);
      if (stack) stack.push(connection);
      else stacks.set(key, [connection]);
      if (++count > MAX_IDLE) closeOneOfOldestKey();
    },

    close() {
      closed = true;
      for (const connection of [...stacks.values()].flat()) connection.close();
    },
  };
}
