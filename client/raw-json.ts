import { randomUUID } from 'node:crypto';

/** JSON text that is sent as it is. */
export class RawJson {
  constructor(readonly text: string) {
    // Text that is not one whole value could change the fields around it.
    JSON.parse(text);
  }
}

/**
 * Use as an event's `data` to publish exactly this text, with its order of keys, its spacing, and numbers that
 * JavaScript cannot hold. Throws a `SyntaxError` unless it is JSON.
 */
export function rawJson(text: string): RawJson {
  return new RawJson(text);
}

/** `JSON.stringify`, with each `RawJson` written as its text. */
export function serialize(body: unknown): string {
  const marker = randomUUID();
  const texts: string[] = [];
  const marked = JSON.stringify(body, (_, value: unknown) => {
    if (!(value instanceof RawJson)) return value;
    texts.push(value.text);
    return marker;
  });
  let next = 0;
  return marked.replaceAll(`"${marker}"`, () => texts[next++]!);
}
