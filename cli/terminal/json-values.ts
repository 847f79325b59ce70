import { CommandError } from './command-error';

/** A bracket that is never closed must not fill memory with the rest of a stream. */
const LONGEST_VALUE = 128 * 1024 * 1024;

export interface JsonText {
  /** Exactly as it was written; not yet known to be valid. */
  text: string;
  /** The line that it starts on, from 1. */
  line: number;
}

/**
 * Cuts text into the JSON values that follow each other in it: one, one a line, or several that each span lines, as
 * `jq` prints them. It follows only strings and brackets, and leaves the rest to a parser.
 */
export async function* jsonValues(chunks: AsyncIterable<string> | Iterable<string>): AsyncGenerator<JsonText> {
  let line = 1;
  let open = null as JsonText | null;
  let depth = 0;
  let inString = false;
  let isEscaped = false;

  for await (const chunk of chunks) {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const character = chunk[at]!;
      const isBreak = character === '\n';
      if (isBreak) line++;
      if (!open) {
        if (character.trim() === '') continue;
        open = { text: '', line };
        start = at;
      }

      let end = -1;
      if (inString) {
        // No string spans lines, so this value is broken, and the lines after it are not part of it.
        if (isBreak) end = at;
        inString = isEscaped || character !== '"';
        isEscaped = !isEscaped && character === '\\';
      } else if (character === '"') inString = true;
      else if (character === '{' || character === '[') depth++;
      else if ((character === '}' || character === ']') && --depth <= 0) end = at + 1;
      else if (depth === 0 && (isBreak || character === '\r')) end = at;

      if (end < 0) continue;
      yield { text: (open.text + chunk.slice(start, end)).trimEnd(), line: open.line };
      open = null;
      depth = 0;
      inString = isEscaped = false;
    }
    if (open && (open.text += chunk.slice(start)).length > LONGEST_VALUE) {
      throw new CommandError(`Line ${open.line}: the JSON that starts here is over 128 MiB; write one event a line.`);
    }
  }
  if (open) yield { text: open.text.trimEnd(), line: open.line };
}
