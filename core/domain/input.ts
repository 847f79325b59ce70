import { z } from 'zod';
import { DURATION_HINT, durationMs, plainDuration } from './duration';
import { plainMessage } from './input-messages';
import { invalid, type Problem } from './problem';
import { parseTime, TIME_HINT } from './time';

/** Text that both stores keep unchanged: no NUL, and no half of a surrogate pair. */
export const text = (maxLength: number) =>
  z
    .string()
    .max(maxLength)
    .refine((value) => !/[\0\p{Cs}]/u.test(value), 'must not hold a NUL or half of a surrogate pair');

/** A name that is safe in a URL's path, a header and a workflow id. */
export const identifier = z
  .string()
  .trim()
  .regex(/^[A-Za-z0-9_:-]{1,128}$/, 'must be 1 to 128 letters, digits, "_", "-" or ":"');

export const duration = (min: string, max: string) =>
  z
    .string(`must be ${DURATION_HINT}`)
    .trim()
    .max(40)
    .refine((value) => !Number.isNaN(durationMs(value)), { message: `must be ${DURATION_HINT}`, abort: true })
    .refine(
      (value) => durationMs(value) >= durationMs(min) && durationMs(value) <= durationMs(max),
      `must be from ${min} to ${max}`,
    )
    .overwrite(plainDuration)
    .meta({ description: `A duration from ${min} to ${max}.`, example: max });

/** Read as epoch milliseconds. */
export const time = z
  .string(`must be ${TIME_HINT}`)
  .max(128)
  .meta({ format: 'date-time' })
  .transform(parseTime)
  .refine((ms) => !Number.isNaN(ms), `must be ${TIME_HINT}`);

export function fieldAt(path: readonly PropertyKey[]): string {
  return path.map((key, at) => (typeof key === 'number' ? `[${key}]` : `${at ? '.' : ''}${String(key)}`)).join('');
}

/** A misspelt field comes first, as it explains a missing one. */
const mostTelling = (issues: z.core.$ZodIssue[]) =>
  issues.find((issue) => issue.code === 'unrecognized_keys') ?? issues[0]!;

/** Whether the value is not even of the kind that a schema wants, such as a string in place of an object. */
const isWrongKind = ({ code, path }: z.core.$ZodIssue) =>
  path.length === 0 && (code === 'invalid_type' || code === 'invalid_value');

function problemOf(issue: z.core.$ZodIssue, input: unknown, place: PropertyKey[]): Problem {
  // Of a union's alternatives, the one of the value's own kind says what is wrong inside it.
  const meant = issue.code === 'invalid_union' && issue.errors.find((issues) => !issues.some(isWrongKind));
  if (meant) {
    const inner = mostTelling(meant);
    return problemOf({ ...inner, path: [...issue.path, ...inner.path] }, input, place);
  }
  if (issue.code === 'unrecognized_keys') {
    return invalid(fieldAt([...place, ...issue.path, issue.keys[0]!]), 'is not a known field; check its spelling');
  }
  const value = issue.path.reduce((parent, key) => (parent as Record<PropertyKey, unknown> | null)?.[key], input);
  const detail = value === undefined && issue.code !== 'custom' ? 'is required' : issue.message;
  return invalid(fieldAt([...place, ...issue.path]) || 'body', detail.replace(/^Invalid input: /, ''));
}

/**
 * Throws a Problem that names the field at fault.
 * `place` is the path of `input` in the request, when it is only a part of it.
 */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  place: PropertyKey[] = [],
): z.output<Schema> {
  // zod is much slower with options, so only bad input is parsed with ours.
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const { issues } = schema.safeParse(input, { error: plainMessage }).error ?? result.error;
  throw problemOf(mostTelling(issues), input, place);
}
