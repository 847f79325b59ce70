// Equality of JSON values. White space, escapes, the order of keys and the spelling of a number make no difference.
import { canonicalNumber, compareNumbers } from './decimal';
import { isJsonNumber, isJsonObject, parseExactJson } from './exact-json';

export function isSameJson(a: unknown, b: unknown): boolean {
  if (isJsonNumber(a)) return isJsonNumber(b) && compareNumbers(a, b) === 0;
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => isSameJson(item, b[at]));
  }
  if (!isJsonObject(a) || !isJsonObject(b)) return a === b;
  const keys = Object.keys(a);
  return (
    keys.every((key) => Object.hasOwn(b, key) && isSameJson(a[key], b[key])) && keys.length === Object.keys(b).length
  );
}

export const isSameJsonText = (a: string, b: string) => a === b || isSameJson(parseExactJson(a), parseExactJson(b));

/** Tells whether a value equals one of `members`. It takes no longer for more members, unless they are structures. */
export function isAmong(members: unknown[]): (value: unknown) => boolean {
  const isStructure = (value: unknown) => Array.isArray(value) || isJsonObject(value);
  const structures = members.filter(isStructure);
  const doubles = new Set(members.filter(isJsonNumber).map(Number));
  const numbers = new Set(members.filter(isJsonNumber).map(canonicalNumber));
  const others = new Set(members);
  return (value) => {
    if (isJsonNumber(value)) return doubles.has(+value) && numbers.has(canonicalNumber(value));
    return isStructure(value) ? structures.some((member) => isSameJson(value, member)) : others.has(value);
  };
}
