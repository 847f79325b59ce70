import { hash } from 'node:crypto';

const IDLE_MS = 30_000;

interface Entry<Connection> {
  opened: Promise<Connection>;
  users: number;
  idleTimer?: NodeJS.Timeout;
}

/** Connections to brokers, each shared by all the sends that have the same servers and credentials. */
export class SharedConnections<Connection> {
  private readonly entries = new Map<string, Entry<Connection>>();

  constructor(
    private readonly closeConnection: (connection: Connection) => unknown,
    private readonly idleMs = IDLE_MS,
  ) {}

  /**
   * Runs `work` with the connection for `login`, which is JSON that holds the servers, every credential and the TLS
   * identity's id. `work` gets a promise, so that it can stop waiting at its own deadline.
   *
   * `open` is called if there is no such connection. Call its `discard` when the connection breaks: later sends then get
   * a new one, and this one is closed once its users have finished. One that fails to open is discarded.
   */
  async use<Result>(
    login: unknown,
    open: (discard: () => void) => Promise<Connection>,
    work: (connection: Promise<Connection>, discard: () => void) => Promise<Result>,
  ): Promise<Result> {
    const key = hash('sha256', JSON.stringify(login));
    const entry = this.entries.get(key) ?? this.add(key, open);
    const discard = () => this.discard(key, entry);
    entry.users++;
    clearTimeout(entry.idleTimer);
    try {
      return await work(entry.opened, discard);
    } finally {
      if (--entry.users === 0) {
        if (this.entries.get(key) === entry) entry.idleTimer = setTimeout(discard, this.idleMs).unref();
        else void this.end(entry);
      }
    }
  }

  /** Closes the idle connections. Those in use are closed when their sends finish. */
  async close(): Promise<void> {
    await Promise.all([...this.entries].map(([key, entry]) => this.discard(key, entry)));
  }

  private add(key: string, open: (discard: () => void) => Promise<Connection>): Entry<Connection> {
    const discard = () => void this.discard(key, entry);
    const entry: Entry<Connection> = { opened: Promise.resolve().then(() => open(discard)), users: 0 };
    entry.opened.catch(discard);
    this.entries.set(key, entry);
    return entry;
  }

  private async discard(key: string, entry: Entry<Connection>): Promise<void> {
    if (this.entries.get(key) !== entry) return;
    this.entries.delete(key);
    clearTimeout(entry.idleTimer);
    if (entry.users === 0) await this.end(entry);
  }

  /** A connection that never opened, or is broken already, has nothing left to close. */
  private end({ opened }: Entry<Connection>): Promise<unknown> {
    return opened.then(this.closeConnection).catch(() => {});
  }
}
