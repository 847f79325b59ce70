// Reads the events that `hookline publish` is given, and keeps each one's data as the text that it was.
import { createReadStream } from 'node:fs';
import { type NewEvent, rawJson } from '../../client';
import { CommandError, EXIT } from '../terminal/command-error';
import { describeSyntaxError } from '../terminal/json-syntax';
import { type JsonText, jsonValues } from '../terminal/json-values';

export interface InputOptions {
  data?: string;
  file?: string;
}

export interface InputEvent {
  /** As far as the input says. The service checks the fields. */
  event: Partial<NewEvent>;
  /** Where it is in the input, such as "line 3". */
  place: string;
  /** The length of its data. */
  size: number;
}

export const isStandardInput = ({ data, file }: InputOptions) => data === undefined && (file ?? '-') === '-';

export async function* textOf(options: InputOptions): AsyncGenerator<string> {
  if (options.data !== undefined) return yield options.data;
  const isPiped = isStandardInput(options);
  if (isPiped && process.stdin.isTTY && !options.file) {
    throw new CommandError('There is nothing to publish: give --data or --file, or pipe JSON in.', EXIT.usage);
  }
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    for await (const bytes of isPiped ? process.stdin : createReadStream(options.file!)) {
      yield decoder.decode(bytes, { stream: true });
    }
    yield decoder.decode();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'is not UTF-8: save it as UTF-8' : null;
    throw new CommandError(`${isPiped ? 'The input' : options.file} ${cause ?? `cannot be read (${message})`}.`);
  }
}

function asData(type: string, { text, line }: JsonText): InputEvent[] {
  return [{ event: { type, data: rawJson(text) }, place: `line ${line}`, size: text.length }];
}

/** One event, an array of them, or the API's `{"events": […]}`. */
function asEvents({ text, line }: JsonText): InputEvent[] {
  // Loaded here because it is slow to load, and data that is given with its type needs none of it.
  const { parseJsonBody } =
    require('../../core/domain/event/json-body') as typeof import('../../core/domain/event/json-body');
  const parsed = JSON.parse(text) as { events?: unknown } | null;
  const { dataTexts } = parseJsonBody(Array.isArray(parsed) ? `{"events":${text}}` : text);
  const list = Array.isArray(parsed) ? parsed : Object.keys(parsed ?? {}).join() === 'events' && parsed?.events;

  return (Array.isArray(list) ? list : [parsed]).map((event, at) => {
    const place = Array.isArray(list) ? `event ${at + 1} of the list on line ${line}` : `line ${line}`;
    const data = dataTexts[at];
    if (data !== undefined) return { event: { ...event, data: rawJson(data) }, place, size: data.length };
    const fix = 'write {"type": …, "data": …}, or name a type to publish each value as its data';
    throw new CommandError(`${capitalized(place)} is no event, as it has no "data": ${fix}.`);
  });
}

export const capitalized = (text: string) => text[0]!.toUpperCase() + text.slice(1);

export async function* readEvents(type: string | undefined, options: InputOptions): AsyncGenerator<InputEvent> {
  for await (const value of jsonValues(textOf(options))) {
    try {
      yield* type === undefined ? asEvents(value) : asData(type, value);
    } catch (error) {
      if (error instanceof CommandError) throw error;
      const fault = error instanceof SyntaxError && describeSyntaxError(value);
      throw new CommandError(fault || `Line ${value.line}: ${(error as Error).message}.`);
    }
  }
}
