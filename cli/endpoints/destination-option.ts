import type { Endpoint } from '../../client';
import { readText } from '../config/config-file';
import { CommandError, EXIT } from '../terminal/command-error';

/** Reads `--destination`: JSON, `@` and a file that holds it, or the bare type of a kind that has no fields. */
export async function readDestination(option: string | undefined): Promise<Endpoint['destination'] | undefined> {
  if (option === undefined) return undefined;
  const text = (option.startsWith('@') ? await readText(option.slice(1)) : option).trim();
  try {
    return JSON.parse(/^\w+$/.test(text) ? `{"type":"${text}"}` : text);
  } catch {
    // The parser's own message quotes the text, which holds credentials.
    const example = `'{"type": "sqs", "queue_url": …}'`;
    throw new CommandError(`--destination must be JSON, such as ${example}, or @ and a file with that.`, EXIT.usage);
  }
}
