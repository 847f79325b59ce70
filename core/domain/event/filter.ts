import { invalid } from '../problem';

export type Filter = Record<string, unknown>;
/** Counts the values that one event's test has looked at. */
type Effort = { spent: number };
type Test<Subject> = (subject: Subject, effort: Effort) => boolean;
type Step = { name: string; isIndex: boolean };

const MOST_CONDITIONS = 50;
/** Some tens of milliseconds of work. Tenants write filters, and every publisher waits while one runs. */
const MOST_EFFORT = 500_000;
const EFFORT_OF_A_KEY = 10;
const OPERATORS = '$eq, $ne, $in, $nin, $gt, $gte, $lt, $lte or $exists';

const isObject = (value: unknown): value is Filter =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isScalar = (value: unknown) => typeof value !== 'object' || value === null;

/** The values at a dotted path. An array on the way stands for each of its items, unless the step is an index. */
function valuesAt(data: unknown, path: Step[], effort: Effort): unknown[] {
  let values = [data];
  for (const { name, isIndex } of path) {
    const children: unknown[] = [];
    for (const value of values) {
      const parents = Array.isArray(value) && !isIndex ? value : [value];
      effort.spent += parents.length;
      for (const parent of parents) {
        const mayHaveIt = isIndex ? !isScalar(parent) : isObject(parent);
        if (mayHaveIt && Object.hasOwn(parent, name)) children.push(parent[name]);
      }
    }
    if (children.length === 0) return children;
    values = children;
  }
  return values;
}

/** A test of deep equality with `operand`, whose own keys are listed once. */
function equalTo(operand: unknown): Test<unknown> {
  if (isScalar(operand)) return (value) => value === operand;
  const parts = Object.entries(operand as Filter).map(([name, part]) => [name, equalTo(part)] as const);
  return (value, effort) => {
    if (isScalar(value) || Array.isArray(value) !== Array.isArray(operand)) return false;
    const size = Object.keys(value as Filter).length;
    effort.spent += EFFORT_OF_A_KEY * (1 + size);
    const hasPart = ([name, test]: (typeof parts)[number]) =>
      Object.hasOwn(value as Filter, name) && test((value as Filter)[name], effort);
    return size === parts.length && parts.every(hasPart);
  };
}

/** True if any of the values passes, or any item of one that is an array. */
function any(test: Test<unknown>): Test<unknown[]> {
  return (values, effort) =>
    values.some((value) => {
      const isList = Array.isArray(value);
      effort.spent += isList ? 1 + value.length : 1;
      return test(value, effort) || (isList && value.some((item) => test(item, effort)));
    });
}

const COMPARISONS: Record<string, (a: number | string, b: number | string) => boolean> = {
  $gt: (a, b) => a > b,
  $gte: (a, b) => a >= b,
  $lt: (a, b) => a < b,
  $lte: (a, b) => a <= b,
};

function compileOperator(operator: string, operand: unknown, field: string): Test<unknown[]> {
  if (operator === '$ne' || operator === '$nin') {
    const test = compileOperator(operator === '$ne' ? '$eq' : '$in', operand, field);
    return (values, effort) => !test(values, effort);
  }
  if (operator === '$eq') {
    if (/"\$\w+":/.test(isScalar(operand) ? '' : JSON.stringify(operand))) {
      throw invalid(field, 'has an operator inside a value; name a nested field with a dotted path, as "a.b"');
    }
    return any(equalTo(operand));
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

/**
 * A test of an event's data. Once it has done `MOST_EFFORT`, the conditions that are left count as met: an event too
 * many can be ignored, and one too few is lost. Throws a Problem that names a bad condition.
 */
export function compileFilter(filter: Filter): (data: unknown) => boolean {
  let conditions = 0;

  function countCondition(): void {
    if (++conditions > MOST_CONDITIONS) throw invalid('filter', `has more than ${MOST_CONDITIONS} conditions`);
  }

  function compileEntry(key: string, condition: unknown, field: string): Test<unknown> {
    countCondition();
    if (key === '$and' || key === '$or') {
      if (!Array.isArray(condition) || condition.length === 0) throw invalid(field, 'takes a list of filters');
      const parts = condition.map((part, at) => compileAll(part, `${field}[${at}]`));
      return (data, effort) => parts[key === '$and' ? 'every' : 'some']((test) => test(data, effort));
    }
    if (key.startsWith('$')) throw invalid(field, 'is not allowed here; use a field of data, $and or $or');
    const hasOperators = isObject(condition) && Object.keys(condition).some((name) => name.startsWith('$'));
    const tests = hasOperators
      ? Object.entries(condition).map(([name, operand]) => compileOperator(name, operand, `${field}.${name}`))
      : [compileOperator('$eq', condition, field)];
    const path = key.split('.').map((name) => ({ name, isIndex: /^\d+$/.test(name) }));
    return (data, effort) => {
      if (effort.spent > MOST_EFFORT) return true;
      const values = valuesAt(data, path, effort);
      return tests.every((test) => test(values, effort));
    };
  }

  function compileAll(part: unknown, field: string): Test<unknown> {
    if (!isObject(part)) throw invalid(field, 'must be an object of conditions');
    const tests = Object.entries(part).map(([key, condition]) => compileEntry(key, condition, `${field}.${key}`));
    if (tests.length === 0) countCondition();
    return (data, effort) => tests.every((test) => test(data, effort));
  }

  const test = compileAll(filter, 'filter');
  return (data) => test(data, { spent: 0 });
}
