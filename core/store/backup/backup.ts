import type { Writable } from 'node:stream';
import { formatTime } from '../../domain/time';
import { type Header, type Line, type RowCounts, writeLines } from './backup-file';
import { columnsOf, type Database, type Reader } from '../database';
import { KEY_CHECK } from '../encryption-key';
import { readMeta } from '../queries/meta';
import { MIGRATIONS, refuseNewer, StoreRefused } from '../migrations/migrate';
import { findTable, rowsOf, tablesOf } from './tables';

/** Reading it changes nothing, so a newer release can back a store up before it migrates it. */
export async function readStoreHeader(reader: Reader): Promise<Header> {
  const keyCheck = (await findTable(reader, 'meta')) && (await readMeta(reader, KEY_CHECK));
  if (!keyCheck)
    throw new StoreRefused('The store holds no data of Hookline: check DATABASE_URL and HOOKLINE_DATA_DIR.');
  const format = Number(await readMeta(reader, 'format_version'));
  refuseNewer(format);
  return { hookline_backup: 1, format, made_at: formatTime(Date.now()), key_check: keyCheck };
}

/** Writes the store as it is at one instant, while others go on using it. Secrets stay sealed, so it needs no key. */
export function backUp(db: Database, output: Writable): Promise<RowCounts> {
  return db.snapshot(async (reader) => {
    const header = await readStoreHeader(reader);
    const counts: RowCounts = {};
    async function* batches(): AsyncGenerator<Line[]> {
      yield [header];
      for (const table of await tablesOf(reader, MIGRATIONS.slice(0, header.format))) {
        const columns = columnsOf(table);
        counts[table.name] = 0;
        yield [{ table: table.name, columns }];
        for await (const rows of rowsOf(reader, table)) {
          counts[table.name]! += rows.length;
          yield rows.map((row) => columns.map((column) => row[column]!));
        }
      }
      yield [{ end: true }];
    }
    await writeLines(batches(), output);
    return counts;
  });
}
