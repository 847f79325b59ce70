import { Refusal } from '../api/client';

export type FormValues = ReturnType<typeof formValues>;

/** Reads a form as people fill it in: outer spaces do not count, and a blank field is an absent one. */
export function formValues(form: FormData) {
  const text = (name: string) => String(form.get(name) ?? '').trim();
  const optional = (name: string) => text(name) || undefined;

  function json<Value>(name: string): Value | undefined {
    try {
      return optional(name) === undefined ? undefined : (JSON.parse(text(name)) as Value);
    } catch (error) {
      throw new Refusal(`This is not valid JSON: ${(error as Error).message}`, { field: name });
    }
  }

  return {
    text,
    optional,
    json,
    has: (name: string) => form.has(name),
    checked: (name: string) => form.get(name) === 'on',
    number: (name: string) => (optional(name) === undefined ? undefined : Number(text(name))),
    time: (name: string) => optional(name) && new Date(text(name)).toISOString(),

    /** The words of every field of this name, parted by commas, semicolons or spaces. */
    list: (name: string) => [...new Set(form.getAll(name).flatMap((value) => String(value).match(/[^\s,;]+/g) ?? []))],

    /** The text as it was typed, once it is known to be JSON. */
    jsonText(name: string) {
      json(name);
      return text(name);
    },

    /** Lines of "Name: value". */
    pairs(name: string): Record<string, string> {
      const lines = text(name).split('\n');
      return Object.fromEntries(
        lines.flatMap((line, index) => {
          if (!line.trim()) return [];
          const colon = line.indexOf(':');
          if (colon < 1) throw new Refusal(`Line ${index + 1} is not of the form "Name: value".`, { field: name });
          return [[line.slice(0, colon).trim(), line.slice(colon + 1).trim()]];
        }),
      );
    },
  };
}

/** A value as JSON for a text area; blank for none. */
export const editableJson = (value: unknown) => (value == null ? '' : JSON.stringify(value, null, 2));

/** A moment as a `datetime-local` input holds it: to the minute, in the reader's time zone. */
export function editableTime(at: string | null | undefined): string {
  const date = new Date(at ?? NaN);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
