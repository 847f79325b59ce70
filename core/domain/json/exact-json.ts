// JSON whose numbers stay as they were written. `JSON.parse` rounds an id of 19 digits, and turns 10.50 into 10.5.
import { randomUUID } from 'node:crypto';

/** A number that JavaScript would print differently from how it was written. */
export class JsonNumber {
  constructor(readonly text: string) {}

  /** The nearest double. */
  valueOf(): number {
    return Number(this.text);
  }

  toJSON(): number {
    return this.valueOf();
  }
}

export type JsonObject = Record<string, unknown>;

export const isJsonNumber = (value: unknown): value is number | JsonNumber =>
  typeof value === 'number' || value instanceof JsonNumber;

export const isJsonObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof JsonNumber);

/** A number passes through the built-in functions as a string that starts with this, which never leaves the process. */
const MARKER = randomUUID();
const MARKED_NUMBER = new RegExp(`"${MARKER}([^"]+)"`, 'g');
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Rewrites each number in valid JSON text, and leaves its strings alone. */
export function replaceNumbers(text: string, replace: (number: string) => string): string {
  return text.replace(STRING_OR_NUMBER, (token) => (token[0] === '"' ? token : replace(token)));
}

/** `JSON.parse`, with a `JsonNumber` for each number that needs one. `text` must be valid JSON. */
export function parseExactJson(text: string): unknown {
  const marked = replaceNumbers(text, (number) =>
    String(Number(number)) === number ? number : `"${MARKER}${number}"`,
  );
  if (marked.length === text.length) return JSON.parse(text);
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === 'string' && value.startsWith(MARKER) ? new JsonNumber(value.slice(MARKER.length)) : value,
  );
}

/** `JSON.stringify`, with each `JsonNumber` as it was written. */
export function stringifyExactJson(value: unknown): string {
  const marked = JSON.stringify(value, function (this: JsonObject, key, converted: unknown) {
    const original = this[key];
    return original instanceof JsonNumber ? MARKER + original.text : converted;
  });
  return marked.replace(MARKED_NUMBER, '$1');
}

/** False when each number has so few digits, and so small an exponent, that doubles compare it exactly. */
export const mayHaveLongNumber = (text: string) => /\d[\d.]{15}|\d[eE][+-]?\d{3}/.test(text);
