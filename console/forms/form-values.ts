import { rawJson, stringifyJson } from '../../client/raw-json';
import { Refusal } from '../api/client';
import type { Once } from '../api/idempotency';
import { instantOf } from '../ui/local-time';

export type FormValues = ReturnType<typeof formValues>;

/** How each field of a request's body is read from a form. */
export type Readers<Body> = { [Field in keyof Body]?: () => Body[Field] };

/**
 * Reads a form as people fill it in: outer spaces do not count, and a blank field is an absent one.
 *
 * @param editedNames The controls whose content the user has changed.
 */
export function formValues(form: FormData, editedNames: string[], once: Once) {
  const text = (name: string) => String(form.get(name) ?? '').trim();
  const optional = (name: string) => text(name) || undefined;
  const isEdited = (field: string) => editedNames.some((name) => `${name}.`.startsWith(`${field}.`));

  return {
    text,
    optional,
    isEdited,
    /** The headers that make the API act once on this content, however often the form is submitted. */
    once,
    checked: (name: string) => form.get(name) === 'on',
    number: (name: string) => (optional(name) === undefined ? undefined : Number(text(name))),
    time: (name: string) => optional(name) && instantOf(text(name), 'start'),

    /** The values of the ticked checkboxes of this name. */
    ticked: (name: string) => form.getAll(name).map(String),

    /** The fields with an edited control, such as `rate_limit` for `rate_limit.count`. No other field is even read. */
    edited<Body>(readers: Readers<Body>): Partial<Body> {
      const entries = Object.entries(readers as Record<string, () => unknown>);
      return Object.fromEntries(entries.flatMap(([field, read]) => (isEdited(field) ? [[field, read()]] : []))) as Body;
    },

    /** Text that goes into the request as it was typed, once it is known to be JSON. */
    json<Value>(name: string): Value | undefined {
      if (optional(name) === undefined) return undefined;
      try {
        return rawJson(text(name)) as Value;
      } catch (error) {
        throw new Refusal(`This is not valid JSON: ${(error as Error).message}`, { field: name });
      }
    },

    list: (name: string, stored?: string[] | null) => parseList(text(name), stored),
    headers: (name: string) => parseHeaders(text(name), name),

    /** Lines of "name=value". */
    fields(name: string): Record<string, string> {
      const pairs = parsePairs(text(name), /[=:]/, 'name=value', name);
      const [repeated] = pairs.find(([key], at) => pairs.findIndex(([other]) => other === key) < at) ?? [];
      if (repeated) throw new Refusal(`${repeated} is given twice, and can have only one value.`, { field: name });
      return Object.fromEntries(pairs);
    },

    file(name: string): File | undefined {
      const file = form.get(name);
      return file instanceof File && file.name ? file : undefined;
    },
  };
}

/** Values on lines of their own, or parted by commas. They may hold spaces; a `stored` one may also hold commas. */
export function parseList(text: string, stored?: string[] | null): string[] {
  const values = text.split('\n').flatMap((line) => (stored?.includes(line.trim()) ? line : line.split(',')));
  return [...new Set(values.map((value) => value.trim()).filter(Boolean))];
}

/** What the API shows in place of a stored secret, and takes as "keep it". */
const MASK = '***';

function parsePairs(text: string, separator: RegExp, example: string, field: string): [string, string][] {
  return text.split('\n').flatMap((line, index): [string, string][] => {
    if (!line.trim()) return [];
    const at = line.search(separator);
    if (at < 1) throw new Refusal(`Line ${index + 1} is not of the form "${example}".`, { field });
    return [[line.slice(0, at).trim(), line.slice(at + 1).trim()]];
  });
}

/** Lines of "Name: value". The values of a repeated name are joined with commas, which means the same in HTTP. */
function parseHeaders(text: string, field: string): Record<string, string> {
  const headers = new Map<string, [name: string, value: string]>();
  for (const [name, value] of parsePairs(text, /:/, 'Name: value', field)) {
    const earlier = headers.get(name.toLowerCase());
    if (earlier && (earlier[1] === MASK || value === MASK)) {
      throw new Refusal(`${name} is given twice, once as ${MASK}. Write out each value that it should have.`, {
        field,
      });
    }
    headers.set(name.toLowerCase(), earlier ? [earlier[0], `${earlier[1]}, ${value}`] : [name, value]);
  }
  return Object.fromEntries(headers.values());
}

/** A value as JSON for a text area; blank for none. */
export const editableJson = (value: unknown) => (value == null ? '' : stringifyJson(value, 2));
