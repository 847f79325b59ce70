// Writes a list of any length to standard output, holding one page at a time.
import { once } from 'node:events';
import { stringifyJson } from '../../client';
import { counted, harmless, remark } from './output';

export interface ExportOptions {
  format: 'ndjson' | 'csv';
}

type Cell = string | number | boolean | null | undefined;

interface Layout<Item, Row> {
  /** What the items are called: one, and several. */
  names: [string, string];
  /** The rows of CSV that one item becomes. */
  rowsOf: (item: Item) => Row[];
  columns: Record<string, (row: Row) => Cell>;
}

/** A spreadsheet runs a cell that starts so as a formula, quoted or not. An apostrophe is marked too, to be reversible. */
const NEEDS_MARK = /^(\s*[=+\-@＝＋－＠]|[\t\r\n'])/;

function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  return `"${(NEEDS_MARK.test(cell) ? `'${cell}` : cell).replaceAll('"', '""')}"`;
}

/** As RFC 4180 has it. A file gets control characters as they are, and a terminal, which would obey them, as escapes. */
export function csvLine(cells: Cell[], isTerminal = process.stdout.isTTY): string {
  const line = cells.map(csvCell).join(',');
  return `${isTerminal ? harmless(line) : line}\r\n`;
}

async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

export async function exportAll<Item, Row>(
  { format }: ExportOptions,
  items: AsyncIterable<Item>,
  { names, rowsOf, columns }: Layout<Item, Row>,
): Promise<void> {
  const csvOf = (row: Row) => csvLine(Object.values(columns).map((cellOf) => cellOf(row)));
  // The header waits for the first page, so that a refused request leaves the file empty.
  let header = format === 'csv' ? `${Object.keys(columns).join(',')}\r\n` : '';
  let count = 0;
  try {
    for await (const item of items) {
      await write(
        header + (format === 'csv' ? rowsOf(item).map(csvOf).join('') : `${harmless(stringifyJson(item))}\n`),
      );
      header = '';
      count++;
    }
  } catch (error) {
    if (count > 0) remark(`The export is incomplete: it stopped after ${counted(count, ...names)}.`);
    throw error;
  }
  await write(header);
  remark(`Exported ${counted(count, ...names)}.`);
}
