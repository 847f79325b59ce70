// Users' JSON, such as an example, a filter or metadata, can hold numbers that a double would change: ids of 19 digits,
// or 10.50. It passes through the console as text.

/** JSON that goes into a request as it was typed. */
export class TypedJson {
  constructor(readonly text: string) {}
}

/** Serializes a request's body, whose members may be `TypedJson`. */
export function serializeBody(body: unknown): string {
  const members = Object.entries(body as object)
    .filter(([, value]) => value !== undefined)
    .map(
      ([name, value]) => `${JSON.stringify(name)}:${value instanceof TypedJson ? value.text : JSON.stringify(value)}`,
    );
  return `{${members.join(',')}}`;
}

/** A number that `JSON.stringify` prints as it was read. */
class ExactNumber {
  constructor(private readonly text: string) {}

  toJSON() {
    return (JSON as JSON & { rawJSON(text: string): unknown }).rawJSON(this.text);
  }
}

/** Like `JSON.parse`, but `JSON.stringify` gives every number back as it was written. */
export function parseExactly(text: string): unknown {
  return JSON.parse(text, (_name, value, context?: { source?: string }) =>
    typeof value === 'number' && context?.source && context.source !== String(value)
      ? new ExactNumber(context.source)
      : value,
  );
}
