import { isDeepStrictEqual } from 'node:util';
import { invalid } from './problem';

export type Filter = Record<string, unknown>;
type Test<Subject> = (subject: Subject) => boolean;

const MOST_CONDITIONS = 50;
const OPERATORS = '$eq, $ne, $in, $nin, $gt, $gte, $lt, $lte or $exists';

const isObject = (value: unknown): value is Filter =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isScalar = (value: unknown) => typeof value !== 'object' || value === null;

/** The values at a dotted path. An array on the way stands for each of its items, unless the step is an index. */
function valuesAt(data: unknown, path: string[]): unknown[] {
  let values = [data];
  for (const step of path) {
    const parents = /^\d+$/.test(step) ? values : values.flat();
    values = parents.flatMap((parent) =>
      !isScalar(parent) && Object.hasOwn(parent as object, step) ? [(parent as Filter)[step]] : [],
    );
  }
  return values;
}

const any = (test: Test<unknown>) => (values: unknown[]) =>
  values.some((value) => test(value) || (Array.isArray(value) && value.some(test)));

const COMPARISONS: Record<string, (a: number | string, b: number | string) => boolean> = {
  $gt: (a, b) => a > b,
  $gte: (a, b) => a >= b,
  $lt: (a, b) => a < b,
  $lte: (a, b) => a <= b,
};

function compileOperator(operator: string, operand: unknown, field: string): Test<unknown[]> {
  if (operator === '$ne' || operator === '$nin') {
    const test = compileOperator(operator === '$ne' ? '$eq' : '$in', operand, field);
    return (values) => !test(values);
  }
  if (operator === '$eq') {
    if (/"\$\w+":/.test(isScalar(operand) ? '' : JSON.stringify(operand))) {
      throw invalid(field, 'has an operator inside a value; name a nested field with a dotted path, as "a.b"');
    }
    return any((value) => (isScalar(operand) ? value === operand : isDeepStrictEqual(value, operand)));
  }
  if (operator === '$in') {
    if (!Array.isArray(operand) || !operand.every(isScalar)) throw invalid(field, 'takes a list of plain values');
    const members = new Set<unknown>(operand);
    return any((value) => members.has(value));
  }
  if (operator === '$exists') {
    if (typeof operand !== 'boolean') throw invalid(field, 'takes true or false');
    return (values) => values.length > 0 === operand;
  }
  if (!Object.hasOwn(COMPARISONS, operator)) throw invalid(field, `is not an operator; use ${OPERATORS}`);
  if (typeof operand !== 'number' && typeof operand !== 'string') throw invalid(field, 'takes a number or a string');
  return any((value) => typeof value === typeof operand && COMPARISONS[operator]!(value as typeof operand, operand));
}

/** A test of an event's data, whose cost is linear in that data. Throws a Problem that names a bad condition. */
export function compileFilter(filter: Filter): Test<unknown> {
  let conditions = 0;

  function compileEntry(key: string, condition: unknown, field: string): Test<unknown> {
    if (++conditions > MOST_CONDITIONS) throw invalid('filter', `has more than ${MOST_CONDITIONS} conditions`);
    if (key === '$and' || key === '$or') {
      if (!Array.isArray(condition) || condition.length === 0) throw invalid(field, 'takes a list of filters');
      const parts = condition.map((part, at) => compileAll(part, `${field}[${at}]`));
      return (data) => parts[key === '$and' ? 'every' : 'some']((test) => test(data));
    }
    if (key.startsWith('$')) throw invalid(field, 'is not allowed here; use a field of data, $and or $or');
    const hasOperators = isObject(condition) && Object.keys(condition).some((name) => name.startsWith('$'));
    const tests = hasOperators
      ? Object.entries(condition).map(([name, operand]) => compileOperator(name, operand, `${field}.${name}`))
      : [compileOperator('$eq', condition, field)];
    const path = key.split('.');
    return (data) => {
      const values = valuesAt(data, path);
      return tests.every((test) => test(values));
    };
  }

  function compileAll(part: unknown, field: string): Test<unknown> {
    if (!isObject(part)) throw invalid(field, 'must be an object of conditions');
    const tests = Object.entries(part).map(([key, condition]) => compileEntry(key, condition, `${field}.${key}`));
    return (data) => tests.every((test) => test(data));
  }

  return compileAll(filter, 'filter');
}
