// `hookline relay`: publishes the rows that an application commits to its own outbox table.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, DatabaseError } from 'pg';
import { type Hookline, HooklineError } from '../../client';
import type { PostgresUrl } from '../../core/store/drivers/postgres-url';
import { type ApiOptions, connect } from '../connect';
import { CommandError } from '../terminal/command-error';
import { counted, print, remark } from '../terminal/output';
import { stopSignal } from '../terminal/stop-signal';
import { connectToSource, readSourceUrl } from './connection';
import { drainBatch, type OutboxRow, type Refusal } from './outbox';
import { OUTBOX, OUTBOX_SQL } from './outbox-sql';
import { publishRows } from './publish-rows';

interface RelayOptions extends ApiOptions {
  from?: string;
  printSql?: boolean;
}

/** A notification does not pass a pooler in transaction mode, so the table is also read this often. */
const POLL_MS = 1000;
const RETRY_MS = 1000;

/** Trying again cannot mend a wrong key, password, database, table or grant. Null for anything else. */
function misconfiguration(error: unknown): CommandError | null {
  if (error instanceof HooklineError && (error.status === 401 || error.status === 403)) {
    return new CommandError(`The relay needs an admin or publisher key. ${error.message}`);
  }
  if (!(error instanceof DatabaseError) || !/^(28|3D|42)/.test(error.code ?? '')) return null;
  const fix = /^(42P01|42703)$/.test(error.code!) ? ' Create the table with `hookline relay --print-sql`.' : '';
  return new CommandError(`The application's database says: ${error.message}.${fix}`);
}

class Relay {
  published = 0;
  refused = 0;
  /** The failure that was last reported; null while all is well, and empty before the first batch. */
  private trouble: string | null = '';

  constructor(
    private readonly hookline: Hookline,
    private readonly source: PostgresUrl,
    private readonly options: RelayOptions,
    private readonly stop: AbortSignal,
  ) {}

  /** Runs until it is stopped, through outages of either side. */
  async run(): Promise<void> {
    while (!this.stop.aborted) {
      try {
        await this.relayOnOneConnection();
      } catch (error) {
        if (this.stop.aborted) return;
        const fatal = misconfiguration(error);
        if (fatal) throw fatal;
        this.report(error as NodeJS.ErrnoException);
        await sleep(RETRY_MS);
      }
    }
  }

  private report(error: NodeJS.ErrnoException): void {
    const cause = error.message || error.code;
    const trouble = error instanceof HooklineError ? error.message : `The application's database failed (${cause}).`;
    if (trouble !== this.trouble) remark(`${trouble} The rows stay in ${OUTBOX}; trying again every second.`);
    this.trouble = trouble;
  }

  private async relayOnOneConnection(): Promise<void> {
    const client = await connectToSource(this.source);
    let woken = new AbortController();
    const wake = () => woken.abort();
    client.on('notification', wake).on('error', wake);

    const relayForever = async () => {
      await client.query(`listen ${OUTBOX}`);
      for (;;) {
        woken = new AbortController();
        if ((await this.relayBatch(client)) === 0)
          await sleep(POLL_MS, null, { signal: woken.signal }).catch(() => 'Woken.');
      }
    };
    const ended = new AbortController();
    try {
      await Promise.race([relayForever(), once(this.stop, 'abort', { signal: ended.signal })]);
    } finally {
      ended.abort();
      await client.end();
      wake();
    }
  }

  private async relayBatch(client: Client): Promise<number> {
    let refusals: Refusal[] = [];
    const publish = async (rows: OutboxRow[]) => (refusals = await publishRows(this.hookline, rows, this.stop));
    // An empty batch tries the key, so that a wrong one is found at the start and not by the first row.
    if (this.trouble !== null) await publish([]);
    const count = await drainBatch(client, this.source.schema, publish);
    if (this.trouble !== null) remark(`Relaying from ${OUTBOX} in the database ${client.database}. Ctrl-C stops.`);
    this.trouble = null;
    this.published += count - refusals.length;
    this.refused += refusals.length;
    for (const { position, reason } of refusals) {
      print(this.options.json ? JSON.stringify({ position, reason }) : `Set aside row ${position}: ${reason}`);
    }
    return count;
  }
}

export async function relay(options: RelayOptions): Promise<void> {
  if (options.printSql) return OUTBOX_SQL.split('\n').forEach((line) => print(line));
  const source = readSourceUrl(options.from);
  const running = new Relay(connect(options), source, options, stopSignal());
  await running.run();
  remark(`Published ${counted(running.published, 'event')}, and set aside ${counted(running.refused, 'row')}.`);
}
