import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Reader, StoreUnavailable } from '../database';
import { compile, type Sql } from '../sql';
import type { Reply, Statement } from './sqlite-thread';

const TROUBLE = /^SQLITE_(FULL|IOERR|BUSY|LOCKED|NOMEM|READONLY|CANTOPEN|CORRUPT|NOTADB)/;

function errorOf({ message, code }: { message: string; code: string }): Error {
  const error = Object.assign(new Error(message), { code });
  return TROUBLE.test(code) ? new StoreUnavailable(error) : error;
}

/** One connection, on its own thread. Statements are gathered, and sent to it in as few messages as possible. */
export class SqliteConnection implements Reader {
  /** How many times it has been told to run a statement that writes. */
  writes = 0;
  private readonly thread: Worker;
  private readonly awaitingReply: ((reply: Reply) => void)[] = [];
  private unsent: Statement[] = [];
  private unsentReads = 0;
  private nextFlush: Promise<unknown[][]> | null = null;
  private readonly exited: Promise<void>;
  /** The reply to everything once the thread has ended, as it does when the file cannot be opened. */
  private lastReply: Reply | null = null;

  /** `onQueryWrote` is called when a query has changed rows, as one with RETURNING does, before its rows are given. */
  constructor(path: string, pragmas: string[], onQueryWrote = () => {}) {
    const resourceLimits = { maxYoungGenerationSizeMb: 8 };
    this.thread = new Worker(join(__dirname, 'sqlite-thread.js'), { workerData: { path }, resourceLimits });
    this.thread.on('message', (reply: Reply) => {
      if ('queryWrote' in reply && reply.queryWrote) onQueryWrote();
      this.awaitingReply.shift()!(reply);
    });
    let message = `${path} is closed`;
    this.thread.on('error', (error) => (message = error.message));
    this.exited = new Promise((resolve) => {
      this.thread.on('exit', () => {
        this.lastReply = { error: { message, code: 'SQLITE_CANTOPEN' } };
        for (const settle of this.awaitingReply.splice(0)) settle(this.lastReply);
        resolve();
      });
    });
    for (const pragma of ['busy_timeout = 5000', ...pragmas]) this.write(`pragma ${pragma}`);
  }

  write(text: string, runs: unknown[][] = [[]]): void {
    this.writes += runs.length;
    this.unsent.push({ text, runs, reads: false });
  }

  async all<Row>(query: Sql): Promise<Row[]> {
    const { text, params } = compile(query, 'sqlite');
    this.unsent.push({ text, runs: [params], reads: true });
    const position = this.unsentReads++;
    return (await this.flush())[position] as Row[];
  }

  /** Sends what has been gathered, once the code now running has added all that it will. */
  flush(): Promise<unknown[][]> {
    return (this.nextFlush ??= new Promise((resolve, reject) => {
      process.nextTick(() => {
        this.awaitingReply.push((reply) => ('error' in reply ? reject(errorOf(reply.error)) : resolve(reply.results)));
        if (this.lastReply) this.awaitingReply.shift()!(this.lastReply);
        else this.thread.postMessage(this.unsent);
        this.unsent = [];
        this.unsentReads = 0;
        this.nextFlush = null;
      });
    }));
  }

  async rollback(): Promise<void> {
    await this.nextFlush?.catch(() => {});
    this.unsent = [];
    this.write('rollback');
    // It fails only when the thread has ended, and the transaction with it.
    await this.flush().catch(() => {});
  }

  async close(): Promise<void> {
    this.thread.postMessage('close');
    await this.exited;
  }
}
