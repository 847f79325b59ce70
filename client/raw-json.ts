// JSON that keeps text as it was written. The console uses this too, so it imports nothing from Node.

/** JSON text that is sent as it is. A response holds one in place of a number that JavaScript would round. */
export class RawJson {
  constructor(readonly text: string) {
    // Text that is not one whole value could change the fields around it.
    JSON.parse(text);
  }

  toString(): string {
    return this.text;
  }

  /** `JSON.stringify` cannot write raw text, so it gets a string that has every digit. Use `stringifyJson` instead. */
  toJSON(): string {
    return this.text;
  }
}

/**
 * Sends exactly this text, as an event's `data` or as any value in a body: with its order of keys, its spacing, and
 * numbers that JavaScript cannot hold. Throws a `SyntaxError` unless it is JSON.
 */
export function rawJson(text: string): RawJson {
  return new RawJson(text);
}

/** Stands for raw text inside the built-in functions. It is never sent, so no data holds it. */
const PLACEHOLDER = `raw${crypto.getRandomValues(new Uint32Array(4)).join('')}:`;
const PLACEHOLDERS = new RegExp(`"${PLACEHOLDER}(\\d+)"`, 'g');

/** `JSON.stringify`, with each `RawJson` written as its text and each `bigint` as a number. */
export function stringifyJson(value: unknown, indent?: number): string {
  const texts: string[] = [];
  function replace(this: Record<string, unknown>, key: string, converted: unknown) {
    const given = this[key];
    const isRaw = given instanceof RawJson || typeof given === 'bigint';
    return isRaw ? PLACEHOLDER + (texts.push(String(given)) - 1) : converted;
  }
  return JSON.stringify(value, replace, indent).replace(PLACEHOLDERS, (_, at: string) => texts[Number(at)]!);
}

const significantDigits = (number: string) => /[1-9](?:\d*[1-9])?/.exec(number.replace(/\.|e.*/gi, ''))?.[0];

/**
 * `JSON.parse`, with a `RawJson` for each number whose digits JavaScript would change. With `numbersAsWritten`, also
 * for one that it would only spell differently, such as 10.50.
 */
export function parseJson(text: string, { numbersAsWritten = false } = {}): unknown {
  const value: unknown = JSON.parse(text);
  const texts: string[] = [];
  const marked = text.replace(/"(?:[^"\\]+|\\.)*"|(-?\d[\d.e+-]*)/gi, (token, number?: string) => {
    const printed = number && String(Number(number));
    const isKept = !printed || printed === number;
    if (isKept || (!numbersAsWritten && significantDigits(printed) === significantDigits(token))) return token;
    return `"${PLACEHOLDER}${texts.push(token) - 1}"`;
  });
  if (texts.length === 0) return value;
  return JSON.parse(marked, (_, member: unknown) => {
    const isRaw = typeof member === 'string' && member.startsWith(PLACEHOLDER);
    return isRaw ? new RawJson(texts[Number(member.slice(PLACEHOLDER.length))]!) : member;
  });
}
