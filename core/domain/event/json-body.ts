import { createScanner, type JSONScanner } from 'jsonc-parser';
import { MAX_BATCH_EVENTS, MAX_NESTING } from './event';
import { fieldAt } from '../input';
import { isJsonObject, type JsonObject, parseExactJson } from '../json/exact-json';
import { invalid, Problem } from '../problem';

// jsonc-parser declares its token kinds as a const enum, which a file compiled alone cannot import.
const Token = { openBrace: 1, closeBrace: 2, openBracket: 3, closeBracket: 4, comma: 5, colon: 6, end: 17 };

type Path = (string | number)[];

export interface JsonBody {
  value: unknown;
  /** The exact text of `data` or `event.data`, or of each `events[n].data`, by its index. */
  dataTexts: string[];
}

/** The index of the event whose `data` is at this path, or -1. */
function eventIndexAt(path: Path, dataFields: Path): number {
  if (!dataFields.includes(path.at(-1)!)) return -1;
  if (path.length === 1 || (path.length === 2 && path[0] === 'event')) return 0;
  return path.length === 3 && path[0] === 'events' && typeof path[1] === 'number' ? path[1] : -1;
}

interface Scanned {
  dataTexts: string[];
  /** By index, the events whose data is refused. */
  faults: Map<number, Problem>;
  /** The body, with null in place of data that is nested too deep. */
  safeText: string;
}

const tooDeep = (path: Path) => invalid(fieldAt(path), `is nested more than ${MAX_NESTING} deep`);

const BRACKET_OR_QUOTE = /["[\]{}]/g;

/** The position after the quote that closes a string, whose text begins at `from`. */
function endOfString(text: string, from: number): number {
  for (let quote = text.indexOf('"', from); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

/** Moves the scanner past one value, and gives where that is. Events' data is most of a body, and needs no tokens. */
function skipValue(scanner: JSONScanner, text: string): { start: number; end: number; isTooDeep: boolean } {
  const token: number = scanner.scan();
  const start = scanner.getTokenOffset();
  let end = scanner.getPosition();
  let depth = token === Token.openBrace || token === Token.openBracket ? 1 : 0;
  let isTooDeep = false;
  while (depth > 0 && end < text.length) {
    BRACKET_OR_QUOTE.lastIndex = end;
    end = BRACKET_OR_QUOTE.test(text) ? BRACKET_OR_QUOTE.lastIndex : text.length;
    const found = text[end - 1];
    if (found === '"') end = endOfString(text, end);
    else depth += found === '{' || found === '[' ? 1 : -1;
    isTooDeep ||= depth > MAX_NESTING;
  }
  scanner.setPosition(end);
  return { start, end, isTooDeep };
}

/** One pass that keeps no tree, so that nothing is built from what is nested too deep. */
function scan(text: string, dataFields: string[]): Scanned {
  const scanner = createScanner(text, true);
  const dataTexts: string[] = [];
  const faults = new Map<number, Problem>();
  const path: Path = [];
  let safeStart = '';
  let safeUpTo = 0;
  let lastValue = '';

  function readData(index: number): void {
    const { start, end, isTooDeep } = skipValue(scanner, text);
    if (dataTexts[index] !== undefined) faults.set(index, invalid(fieldAt(path), 'is given twice'));
    dataTexts[index] = text.slice(start, end);
    if (!isTooDeep) return;
    faults.set(index, tooDeep(path));
    safeStart += `${text.slice(safeUpTo, start)}null`;
    safeUpTo = end;
  }

  for (let token: number = scanner.scan(); token !== Token.end; token = scanner.scan()) {
    if (token === Token.openBrace || token === Token.openBracket) {
      if (path.length >= MAX_NESTING) throw tooDeep(path.slice(0, 1));
      path.push(token === Token.openBrace ? '' : 0);
    } else if (token === Token.closeBrace || token === Token.closeBracket) {
      path.pop();
    } else if (token === Token.comma && typeof path.at(-1) === 'number') {
      const index = ++(path[path.length - 1] as number);
      if (index >= MAX_BATCH_EVENTS && path.length === 2 && path[0] === 'events')
        throw invalid('events', `holds more than ${MAX_BATCH_EVENTS} events`);
    } else if (token === Token.colon && path.length > 0) {
      path[path.length - 1] = lastValue;
      const index = eventIndexAt(path, dataFields);
      if (index >= 0) readData(index);
    }
    lastValue = scanner.getTokenValue();
  }
  return { dataTexts, faults, safeText: safeStart + text.slice(safeUpTo) };
}

/** The fields of a body that hold the caller's own JSON, whose numbers are kept as they were written. */
const FREE_FORM_FIELDS = ['metadata', 'filter', 'example', 'schema', 'schemas', 'resources'];

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Problem('malformed_request', `The body is not valid JSON: ${(error as Error).message}`, 'body');
  }
}

/**
 * `dataFields` are the names that an event's data may have. In a batch with `"atomic": false`, an event whose data is
 * refused is replaced by its Problem.
 */
export function parseJsonBody(text: string, dataFields = ['data']): JsonBody {
  const { dataTexts, faults, safeText } = scan(text, dataFields);
  const value = parse(safeText);
  const body: JsonObject = isJsonObject(value) ? value : {};
  for (const [index, fault] of faults) {
    if (body.atomic !== false || !Array.isArray(body.events)) throw fault;
    body.events[index] = fault;
  }
  const freeForm = FREE_FORM_FIELDS.filter((name) => Object.hasOwn(body, name));
  const exact = freeForm.length > 0 ? (parseExactJson(safeText) as JsonObject) : {};
  for (const name of freeForm) body[name] = exact[name];
  return { value, dataTexts };
}
