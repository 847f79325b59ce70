import { applyEdits, format } from 'jsonc-parser';

/** Lays JSON out on lines by changing only the space between its tokens, so that numbers and key order survive. */
export const indentJson = (text: string) =>
  applyEdits(text, format(text, undefined, { insertSpaces: true, tabSize: 2 }));

const TOKEN = /(?<string>"(?:[^"\\]|\\.)*")(?<colon>\s*:)?|(?<literal>-?\d[\d.eE+-]*|true|false|null)|[^]/g;

interface Span {
  kind: 'key' | 'string' | 'literal' | 'plain';
  text: string;
}

/** Cuts JSON into spans to be coloured. Joined, they are the text again. */
export function colourJson(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: token, groups = {} } of text.matchAll(TOKEN)) {
    const kind = groups.colon ? 'key' : groups.string ? 'string' : groups.literal ? 'literal' : 'plain';
    const last = spans.at(-1);
    if (last?.kind === kind) last.text += token;
    else spans.push({ kind, text: token });
  }
  return spans;
}
