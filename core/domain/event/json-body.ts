import { createScanner } from 'jsonc-parser';
import { MAX_BATCH_EVENTS, MAX_NESTING } from './event';
import { fieldAt } from '../input';
import { invalid, Problem } from '../problem';

// jsonc-parser declares its token kinds as a const enum, which a file compiled alone cannot import.
const Token = { openBrace: 1, closeBrace: 2, openBracket: 3, closeBracket: 4, comma: 5, colon: 6, end: 17 };

type Path = (string | number)[];

export interface JsonBody {
  value: unknown;
  /** The exact text of `data`, or of each `events[n].data`, by its index. */
  dataTexts: string[];
}

/** The index of the event whose `data` is at this path, or -1. */
function eventIndexAt(path: Path): number {
  if (path.at(-1) !== 'data') return -1;
  if (path.length === 1) return 0;
  return path.length === 3 && path[0] === 'events' && typeof path[1] === 'number' ? path[1] : -1;
}

/** One pass that keeps no tree, so that a body nested too deep is refused before anything is built from it. */
function scan(text: string): string[] {
  const scanner = createScanner(text, true);
  const dataTexts: string[] = [];
  const path: Path = [];
  let data = null as { index: number; depth: number; start: number } | null;
  let lastValue = '';
  let lastEnd = 0;

  for (let token: number = scanner.scan(); token !== Token.end; token = scanner.scan()) {
    const closes = token === Token.closeBrace || token === Token.closeBracket;
    if (data?.start === -1) data.start = scanner.getTokenOffset();
    if (data?.depth === path.length && (closes || token === Token.comma)) {
      dataTexts[data.index] = text.slice(data.start, lastEnd);
      data = null;
    }
    if (token === Token.openBrace || token === Token.openBracket) {
      if (path.length - (data?.depth ?? 0) >= MAX_NESTING) {
        throw invalid(fieldAt(path.slice(0, data?.depth ?? 1)), `is nested more than ${MAX_NESTING} deep`);
      }
      path.push(token === Token.openBrace ? '' : 0);
    } else if (closes) {
      path.pop();
    } else if (!data && token === Token.comma && typeof path.at(-1) === 'number') {
      const index = ++(path[path.length - 1] as number);
      if (index >= MAX_BATCH_EVENTS && path[0] === 'events')
        throw invalid('events', `holds more than ${MAX_BATCH_EVENTS} events`);
    } else if (!data && token === Token.colon && path.length > 0) {
      path[path.length - 1] = lastValue;
      const index = eventIndexAt(path);
      if (dataTexts[index] !== undefined) throw invalid(fieldAt(path), 'is given twice');
      if (index >= 0) data = { index, depth: path.length, start: -1 };
    }
    lastValue = scanner.getTokenValue();
    lastEnd = scanner.getPosition();
  }
  return dataTexts;
}

export function parseJsonBody(text: string): JsonBody {
  const dataTexts = scan(text);
  try {
    return { value: JSON.parse(text), dataTexts };
  } catch (error) {
    throw new Problem('malformed_request', `The body is not valid JSON: ${(error as Error).message}`, 'body');
  }
}
