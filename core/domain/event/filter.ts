// An endpoint's filter: conditions on an event's data, in the style of MongoDB's queries.
import { compareNumbers } from '../json/decimal';
import { isAmong, isSameJson } from '../json/equality';
import { isJsonNumber, isJsonObject, type JsonObject } from '../json/exact-json';
import { invalid } from '../problem';

export type Filter = JsonObject;

/** One value to test, such as an event's data. */
export interface Subject {
  value: unknown;
}

/**
 * Gives the subjects that match. It yields after each condition, which reads the values once at most, so that the
 * caller can spread a long run over time and need never cut one short.
 */
export type Selector = <Given extends Subject>(subjects: Given[]) => Generator<void, Given[]>;

type Test = (value: unknown) => boolean;
/** Tells whether any value of one field of `data` passes the test. */
type Field = (data: unknown, test: Test) => boolean;

const MAX_CONDITIONS = 50;
const OPERATORS = '$eq, $ne, $in, $nin, $gt, $gte, $lt, $lte or $exists';
const COMPARISONS: Record<string, (order: number) => boolean> = {
  $gt: (order) => order > 0,
  $gte: (order) => order >= 0,
  $lt: (order) => order < 0,
  $lte: (order) => order <= 0,
};

const isGroup = (key: string) => key === '$and' || key === '$or';
const isOperator = (key: string) => /^\$\w+$/.test(key) && !isGroup(key);

/** `key` is a member's name or a dotted path. An array on the way stands for its items, unless the step is an index. */
function fieldNamed(key: string): Field {
  const steps = key.split('.').map((name) => ({ name, isIndex: /^\d+$/.test(name) }));
  function follow(value: unknown, at: number, test: Test): boolean {
    if (at === steps.length) return test(value);
    const { name, isIndex } = steps[at]!;
    const inMember = (parent: unknown) =>
      isJsonObject(parent) && Object.hasOwn(parent, name) && follow(parent[name], at + 1, test);
    if (!Array.isArray(value)) return inMember(value);
    return isIndex ? Object.hasOwn(value, name) && follow(value[Number(name)], at + 1, test) : value.some(inMember);
  }
  return (data, test) => (isJsonObject(data) && Object.hasOwn(data, key) ? test(data[key]) : follow(data, 0, test));
}

/** Passes a value that passes, and an array that has an item that does. */
const itOrAnItem =
  (test: Test): Test =>
  (value) =>
    test(value) || (Array.isArray(value) && value.some(test));

function holdsOperator(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(holdsOperator);
  return isJsonObject(value) && Object.entries(value).some(([key, part]) => isOperator(key) || holdsOperator(part));
}

function valueTest(operator: string, operand: unknown, place: string): Test {
  if (operator === '$eq') {
    if (holdsOperator(operand)) throw invalid(place, 'has an operator inside a value that is compared whole');
    return (value) => isSameJson(value, operand);
  }
  if (operator === '$in') {
    if (Array.isArray(operand) && !operand.some((it) => Array.isArray(it) || isJsonObject(it))) return isAmong(operand);
    throw invalid(place, 'takes a list of plain values');
  }
  if (!Object.hasOwn(COMPARISONS, operator)) throw invalid(place, `is not an operator; use ${OPERATORS}`);
  const holds = COMPARISONS[operator]!;
  if (isJsonNumber(operand)) return (value) => isJsonNumber(value) && holds(compareNumbers(value, operand));
  if (typeof operand !== 'string') throw invalid(place, 'takes a number or a string');
  return (value) => typeof value === 'string' && holds(value === operand ? 0 : value < operand ? -1 : 1);
}

function dataTest(field: Field, operator: string, operand: unknown, place: string): Test {
  if (operator === '$exists') {
    if (typeof operand !== 'boolean') throw invalid(place, 'takes true or false');
    return (data) => field(data, () => true) === operand;
  }
  const opposite = operator === '$ne' ? '$eq' : operator === '$nin' ? '$in' : null;
  const test = itOrAnItem(valueTest(opposite ?? operator, operand, place));
  return opposite ? (data) => !field(data, test) : (data) => field(data, test);
}

const passing = (test: Test): Selector =>
  function* (subjects) {
    yield;
    return subjects.filter(({ value }) => test(value));
  };

const allOf = (parts: Selector[]): Selector =>
  function* (subjects) {
    for (const part of parts) if (subjects.length > 0) subjects = yield* part(subjects);
    return subjects;
  };

const anyOf = (parts: Selector[]): Selector =>
  function* (subjects) {
    const unmatched = new Set(subjects);
    for (const part of parts) {
      if (unmatched.size > 0) for (const subject of yield* part([...unmatched])) unmatched.delete(subject);
    }
    return subjects.filter((subject) => !unmatched.has(subject));
  };

/** Applies a filter to the object in a field. In an array of objects, one item must meet all of its conditions. */
const within = (field: Field, inner: Selector): Selector =>
  function* <Given extends Subject>(subjects: Given[]) {
    yield;
    const candidates = subjects.flatMap((owner) => {
      const values: unknown[] = [];
      field(owner.value, (value) => {
        values.push(value);
        return false;
      });
      // With nothing there, `$ne` and `$exists: false` hold, as they do for a dotted path.
      const items = values.flat();
      return (items.length > 0 ? items : [undefined]).map((value) => ({ value, owner }));
    });
    const owners = new Set((yield* inner(candidates)).map(({ owner }) => owner));
    return subjects.filter((subject) => owners.has(subject));
  };

/** Throws a Problem that names a bad condition. */
export function compileFilter(filter: Filter, maxConditions = MAX_CONDITIONS): Selector {
  let conditions = 0;

  function countCondition(): void {
    if (++conditions > maxConditions) throw invalid('filter', `has more than ${maxConditions} conditions`);
  }

  function compileEntry(key: string, condition: unknown, place: string): Selector {
    countCondition();
    if (isGroup(key)) {
      if (!Array.isArray(condition) || condition.length === 0) throw invalid(place, 'takes a list of filters');
      const parts = condition.map((part, at) => compileAll(part, `${place}[${at}]`));
      return key === '$and' ? allOf(parts) : anyOf(parts);
    }
    if (isOperator(key)) throw invalid(place, 'is not allowed here; use a field of data, $and or $or');
    const field = fieldNamed(key);
    const entries = isJsonObject(condition) ? Object.entries(condition) : [];
    if (entries.length === 0) return passing(dataTest(field, '$eq', condition, place));
    if (!entries.some(([name]) => isOperator(name))) return within(field, compileAll(condition, place));
    return allOf(entries.map(([name, operand]) => passing(dataTest(field, name, operand, `${place}.${name}`))));
  }

  function compileAll(part: unknown, place: string): Selector {
    if (!isJsonObject(part)) throw invalid(place, 'must be an object of conditions');
    const parts = Object.entries(part).map(([key, condition]) => compileEntry(key, condition, `${place}.${key}`));
    if (parts.length === 0) countCondition();
    return allOf(parts);
  }

  return compileAll(filter, 'filter');
}
