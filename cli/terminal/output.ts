// All that the commands print passes through here. Much of it was written by publishers and receivers, and a terminal
// obeys control characters.
import { styleText } from 'node:util';
import { stringifyJson } from '../../client/raw-json';

const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

type Cell = string | number | null | undefined;

export interface OutputOptions {
  json?: boolean;
}

/** Writes control characters as JSON escapes, so that it also leaves a line of JSON the same JSON. */
export function harmless(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** One line of the result, on standard output. */
export function print(line = '', style?: Parameters<typeof styleText>[0]): void {
  const isStyled = style && process.stdout.isTTY && process.stdout.hasColors();
  process.stdout.write(`${isStyled ? styleText(style, harmless(line)) : harmless(line)}\n`);
}

/** One line for the person, on standard error, where a script does not take it for the result. */
export function remark(line: string): void {
  process.stderr.write(`${harmless(line)}\n`);
}

/** Text of several lines, indented so that none of them can pass for the command's own. */
export function printBlock(text: string): void {
  for (const line of text.trimEnd().split(/\r?\n/)) print(`    ${line.replaceAll('\t', '  ')}`);
}

/** With `--json`, the value on one line; without, whatever `forPeople` prints. */
export function show({ json }: OutputOptions, value: unknown, forPeople: () => void): void {
  if (json) print(stringifyJson(value));
  else forPeople();
}

function aligned(rows: Cell[][]): string[] {
  const texts = rows.map((row) => row.map((cell) => harmless(String(cell ?? '-'))));
  const widths = texts[0]!.map((_, at) => texts.reduce((most, row) => Math.max(most, row[at]!.length), 0));
  return texts.map((row) =>
    row
      .map((text, at) => text.padEnd(widths[at]!))
      .join('  ')
      .trimEnd(),
  );
}

/** Give free text the last column: it is never cut, and wide characters would shift any column after it. */
export function printTable<Row>(rows: Row[], columns: Record<string, (row: Row) => Cell>): void {
  const cells = rows.map((row) => Object.values(columns).map((cellOf) => cellOf(row)));
  aligned([Object.keys(columns), ...cells]).forEach((line, at) => print(line, at === 0 ? 'bold' : undefined));
}

/** A name and its value on each line. Those with no value are left out. */
export function printFields(fields: Record<string, Cell>): void {
  for (const line of aligned(Object.entries(fields).filter(([, value]) => (value ?? '') !== ''))) print(line);
}

/** RFC 3339 to the second, which `--since` takes back. */
export const shortTime = (time: string | null) => time?.replace(/\.\d+Z$/, 'Z');

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? one : many}`;
}
