// Checks an event's data against the JSON Schema of its type.
import type { Ajv, ErrorObject, ValidateFunction } from 'ajv';
import { fieldAt } from '../../input';
import { isJsonObject, mayHaveLongNumber, parseExactJson } from '../../json/exact-json';
import { invalid, Problem } from '../../problem';
import { useExactKeywords, withDoubles } from './exact-keywords';
import { normalizeSchema, type NotEnforced, walkSchema } from './normalize';
import { compilePattern } from './patterns';
import { withinTimeLimit } from './time-limit';

/** JSON text, and what `JSON.parse` makes of it. */
export interface Data {
  data: string;
  value: unknown;
}

export interface EventSchema {
  notEnforced: NotEnforced[];
  /** What is wrong with the data, naming a field below `field`; null when it is valid. It has no time limit. */
  violationOf(data: Data, field: string): Problem | null;
}

const CHECK_LIMIT_MS = 1000;
const COMPILE_LIMIT_MS = 10_000;

/** Ajv's module for each draft. Draft 7 adds to draft 6, and `normalizeSchema` rewrites what differs in draft 4. */
const VALIDATOR_MODULES: Record<string, string> = {
  'draft/2020-12': 'ajv/dist/2020',
  'draft/2019-09': 'ajv/dist/2019',
  'draft-07': 'ajv',
  'draft-06': 'ajv',
  'draft-04': 'ajv',
};

function draftOf(schema: unknown): string {
  const named = isJsonObject(schema) ? schema.$schema : undefined;
  if (named === undefined || /^https?:\/\/json-schema\.org\/schema#?$/.test(String(named))) {
    // Svix and Pydantic 1 name no draft, and write a tuple as a list in `items`, which 2020-12 no longer allows.
    let hasOldTuple = false;
    walkSchema(schema, ({ items }) => (hasOldTuple ||= Array.isArray(items)));
    return hasOldTuple ? 'draft/2019-09' : 'draft/2020-12';
  }
  const draft = /^https?:\/\/json-schema\.org\/(draft.+)\/schema#?$/.exec(String(named))?.[1];
  if (draft && draft in VALIDATOR_MODULES) return draft;
  throw invalid('schema.$schema', 'must name draft 2020-12, 2019-09, 07, 06 or 04 of JSON Schema, or be left out');
}

/** Ajv is loaded on first use, as most installations declare no schema. */
function createValidator(draft: string): Ajv {
  const Validator: typeof Ajv = require(VALIDATOR_MODULES[draft]!);
  const addFormats = require('ajv-formats') as typeof import('ajv-formats').default;
  const ajv = new Validator({
    strict: false,
    ownProperties: true,
    logger: false,
    // These two keep the time that a large schema takes to compile in proportion to its size.
    inlineRefs: false,
    code: { optimize: false, regExp: Object.assign((source: string) => compilePattern(source), { code: 'pattern' }) },
  });
  useExactKeywords(ajv);
  // Ajv refuses `id`, which draft 4 and Zod write.
  return addFormats(ajv.removeKeyword('id'));
}

function compile(text: string): { validate: ValidateFunction; notEnforced: NotEnforced[] } {
  const schema = parseExactJson(text);
  const ajv = createValidator(draftOf(schema));
  const notEnforced = normalizeSchema(schema, {
    hasKeyword: (name) => ajv.RULES.keywords[name] === true,
    hasFormat: (name) => Object.hasOwn(ajv.formats, name),
  });
  return { validate: ajv.compile(withDoubles(schema) as object), notEnforced };
}

function violation({ instancePath, params, message }: ErrorObject, root: string): Problem {
  const steps = instancePath.split('/').slice(1);
  const path = steps.map((step) =>
    /^\d+$/.test(step) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~'),
  );
  const property: string | undefined = params.missingProperty ?? params.additionalProperty;
  const field = fieldAt([root, ...path, ...(property === undefined ? [] : [property])]);
  return new Problem('schema_violation', `${field} breaks the schema of its event type: ${message}`, field);
}

/** Takes a schema's JSON text. Throws a Problem for one that is malformed or refers to another document. */
export function compileEventSchema(text: string): EventSchema {
  let compiled: ReturnType<typeof compile>;
  try {
    compiled = withinTimeLimit(COMPILE_LIMIT_MS, () => compile(text));
  } catch (error) {
    throw error instanceof Problem ? error : invalid('schema', (error as Error).message);
  }
  const { validate, notEnforced } = compiled;
  if ('$async' in validate) throw invalid('schema', '$async is not part of JSON Schema');

  function violationOf({ data, value }: Data, field: string): Problem | null {
    // The exact keywords find a value through its parent, so the root gets one too.
    const parentData = mayHaveLongNumber(data) ? (withDoubles([parseExactJson(data)]) as unknown[]) : [value];
    const place = { instancePath: '', parentData, parentDataProperty: 0, rootData: parentData, dynamicAnchors: {} };
    return validate(parentData[0], place) ? null : violation(validate.errors![0]!, field);
  }
  return { notEnforced, violationOf };
}

/** `violationOf`, within a time limit. Data that cannot be checked in that time is refused. */
export function checkData(schema: EventSchema, data: Data, field: string): Problem | null {
  try {
    return withinTimeLimit(CHECK_LIMIT_MS, () => schema.violationOf(data, field));
  } catch (error) {
    const cause = (error as Error).message;
    return new Problem('schema_violation', `${field} could not be checked against its schema: ${cause}`, field);
  }
}

/**
 * Checks several items within one time limit, as setting one costs more than most checks do. An item that has no
 * result when the time or the stack runs out is left for `checkData`.
 */
export function checkTogether<Item>(items: Item[], check: (item: Item) => Problem | null): Map<Item, Problem | null> {
  const results = new Map<Item, Problem | null>();
  if (items.length < 2) return results;
  try {
    withinTimeLimit(CHECK_LIMIT_MS, () => {
      for (const item of items) if (!results.has(item)) results.set(item, check(item));
    });
  } catch {
    // `checkData` meets the same error, and reports it.
  }
  return results;
}
