// Ajv compares numbers as doubles, in which 1234567890.12 is no multiple of 0.01 and two ids of 19 digits are equal.
// So it is given doubles, and the keywords that compare numbers are replaced by ones that read the exact values.
import type { Ajv, AnySchemaObject } from 'ajv';
import { compareNumbers, isMultipleOf } from '../../json/decimal';
import { isAmong } from '../../json/equality';
import { isJsonObject, JsonNumber, stringifyExactJson } from '../../json/exact-json';

type Numeric = number | JsonNumber;
type Test = (value: never) => boolean;

/** For each object or array that `withDoubles` made, the one that it was copied from. */
const originals = new WeakMap<object, object>();

/** A copy in which each number is a double. */
export function withDoubles(value: unknown): unknown {
  // Ajv takes no infinity for a number.
  if (value instanceof JsonNumber) return Math.max(-Number.MAX_VALUE, Math.min(+value, Number.MAX_VALUE));
  if (!Array.isArray(value) && !isJsonObject(value)) return value;
  const copy = Array.isArray(value)
    ? value.map(withDoubles)
    : Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withDoubles(member)]));
  originals.set(copy, value);
  return copy;
}

const exactMember = (parent: object, key: string | number) =>
  (originals.get(parent) ?? parent)[key as never] as unknown;

const limit = (sign: string, holds: (order: number) => boolean) => ({
  type: 'number' as const,
  testFor: (bound: Numeric) => (value: Numeric) => holds(compareNumbers(value, bound)),
  message: (bound: string) => `must be ${sign} ${bound}`,
});

const KEYWORDS: Record<string, { type?: 'number'; testFor(operand: never): Test; message(operand: string): string }> = {
  minimum: limit('>=', (order) => order >= 0),
  maximum: limit('<=', (order) => order <= 0),
  exclusiveMinimum: limit('>', (order) => order > 0),
  exclusiveMaximum: limit('<', (order) => order < 0),
  multipleOf: {
    type: 'number',
    testFor: (divisor: Numeric) => (value: Numeric) => isMultipleOf(value, divisor),
    message: (divisor) => `must be a multiple of ${divisor}`,
  },
  const: { testFor: (value: unknown) => isAmong([value]), message: () => 'must be equal to the constant' },
  enum: { testFor: isAmong, message: () => 'must be equal to one of the allowed values' },
};

export function useExactKeywords(ajv: Ajv): void {
  for (const [keyword, { type, testFor, message }] of Object.entries(KEYWORDS)) {
    ajv.removeKeyword(keyword).addKeyword({
      keyword,
      ...(type && { type, schemaType: type }),
      errors: false,
      error: { message: ({ parentSchema }) => message(stringifyExactJson(exactMember(parentSchema!, keyword))) },
      compile(_: unknown, parentSchema: AnySchemaObject) {
        const test = testFor(exactMember(parentSchema, keyword) as never);
        return (data: unknown, place) => {
          const mayBeRounded = typeof data !== 'string' && place?.parentData !== undefined;
          const value = mayBeRounded ? exactMember(place.parentData, place.parentDataProperty) : data;
          return test(value as never);
        };
      },
    });
  }
}
