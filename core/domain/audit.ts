import { isDeepStrictEqual } from 'node:util';

/** A secret among an audit entry's values. A change to it is noticed, but only `shown` is written. */
export class Masked {
  constructor(
    readonly secret: unknown,
    readonly shown: unknown = '***',
  ) {}

  toJSON(): unknown {
    return this.shown;
  }
}

/** The fields of a thing, by their names in the API. Wrap each secret in `Masked`. */
export type Values = Record<string, unknown>;

export interface Difference {
  old: Values | null;
  new: Values | null;
}

/** With both sides, only the fields that differ, or null if none does. A thing that is made or removed has one side. */
export function differenceOf(before: Values | null, after: Values | null): Difference | null {
  if (!before || !after) return { old: before, new: after };
  const names = Object.keys({ ...before, ...after }).filter((name) => !isDeepStrictEqual(before[name], after[name]));
  const pick = (values: Values) => Object.fromEntries(names.map((name) => [name, values[name] ?? null]));
  return names.length > 0 ? { old: pick(before), new: pick(after) } : null;
}
