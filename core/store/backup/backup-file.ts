// A backup is lines of JSON under gzip, whose checksum shows any damage: a header, then each table's heading and its
// rows as arrays, then an end mark. It is the same for both databases.
import { pipeline as connect, type Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip, createGzip } from 'node:zlib';
import { StoreRefused } from '../migrations/migrate';
import type { AnyRow } from './tables';

export interface Header {
  hookline_backup: 1;
  /** How many migrations the store had. */
  format: number;
  made_at: string;
  key_check: string;
}

export type Line = Header | { table: string; columns: string[] } | AnyRow[string][] | { end: true };

/** How many rows of each table were copied. */
export type RowCounts = Record<string, number>;

const NEWLINE = 0x0a;

export function damaged(cause?: unknown): StoreRefused {
  return new StoreRefused('The backup is damaged or cut short. Nothing was restored.', { cause });
}

export async function writeLines(batches: AsyncIterable<Line[]>, output: Writable): Promise<void> {
  async function* text() {
    for await (const lines of batches) yield lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  }
  await pipeline(text, createGzip({ level: constants.Z_BEST_SPEED, chunkSize: 256 * 1024 }), output);
}

/** Ends only once the checksum has proved right. Not readline, which also ends a line at U+2028. */
async function* readLines(input: Readable): AsyncGenerator<Line[]> {
  let unfinished: Buffer[] = [];
  for await (const chunk of connect(input, createGunzip({ chunkSize: 1024 * 1024 }), () => {})) {
    const end = chunk.lastIndexOf(NEWLINE);
    if (end >= 0) {
      const text = Buffer.concat([...unfinished, chunk.subarray(0, end)]).toString();
      unfinished = [];
      yield text.split('\n').map((line) => JSON.parse(line));
    }
    unfinished.push(chunk.subarray(end + 1));
  }
}

export interface Backup {
  header: Header;
  /** What follows the header. It can be read once. */
  batches: AsyncIterable<Line[]>;
}

const isAboutContent = (error: unknown) =>
  error instanceof SyntaxError || (error as NodeJS.ErrnoException).code?.startsWith('Z_');

export async function openBackup(input: Readable): Promise<Backup> {
  const batches = readLines(input);
  const [header, ...rest]: [Header?, ...Line[]] = await batches.next().then(
    ({ value }) => value ?? [],
    (error) => (isAboutContent(error) ? [] : Promise.reject(error)),
  );
  if (header?.hookline_backup !== 1) {
    throw new StoreRefused('This is not a file that `hookline backup` wrote, or it is damaged. Nothing was restored.');
  }
  async function* remaining() {
    try {
      yield rest;
      yield* batches;
    } catch (error) {
      throw isAboutContent(error) ? damaged(error) : error;
    }
  }
  return { header, batches: remaining() };
}
