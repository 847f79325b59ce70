import { Refusal } from '../api/client';
import { TypedJson } from '../api/exact-json';
import type { Once } from '../api/idempotency';
import { instantOf } from './local-time';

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
        JSON.parse(text(name));
      } catch (error) {
        throw new Refusal(`This is not valid JSON: ${(error as Error).message}`, { field: name });
      }
      return new TypedJson(text(name)) as Value;
    },

    list: (name: string, stored?: string[] | null) => parseList(text(name), stored),
    headers: (name: string) => parseHeaders(text(name), name),
  };
}

/** Values on lines of their own, or parted by commas. They may hold spaces; a `stored` one may also hold commas. */
export function parseList(text: string, stored?: string[] | null): string[] {
  const values = text.split('\n').flatMap((line) => (stored?.includes(line.trim()) ? line : line.split(',')));
  return [...new Set(values.map((value) => value.trim()).filter(Boolean))];
}

/** What the API shows in place of a stored secret, and takes as "keep it". */
export const MASK = '***';

/** Lines of "Name: value". The values of a repeated name are joined with commas, which means the same in HTTP. */
function parseHeaders(text: string, field: string): Record<string, string> {
  const headers = new Map<string, [name: string, value: string]>();
  for (const [index, line] of text.split('\n').entries()) {
    if (!line.trim()) continue;
    const colon = line.indexOf(':');
    if (colon < 1) throw new Refusal(`Line ${index + 1} is not of the form "Name: value".`, { field });
    const [name, value] = [line.slice(0, colon).trim(), line.slice(colon + 1).trim()];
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
export const editableJson = (value: unknown) => (value == null ? '' : JSON.stringify(value, null, 2));
