import { createContext, Script } from 'node:vm';
import type { ErrorObject, Options, ValidateFunction } from 'ajv';
import { fieldAt } from '../input';
import { invalid, Problem } from '../problem';

export interface DataCheck {
  /** Throws a Problem, naming a field below `field`, when the data breaks the schema. */
  (data: unknown, field: string): void;
  /** With no time limit of its own. */
  passes(data: unknown): boolean;
}

const TIME_LIMIT_MS = 1000;
const timed = { script: new Script('work()'), context: createContext({}) };

/**
 * A small schema can take exponential time, through `$ref`s that fan out. V8 stops the work at the limit, by the clock.
 * When this process hardly ran in that time, the machine is at fault and not the schema, and the work gets longer.
 */
function withinTimeLimit<Result>(work: () => Result): Result {
  timed.context.work = work;
  for (let timeout = TIME_LIMIT_MS; ; timeout *= 2) {
    const before = process.cpuUsage();
    try {
      return timed.script.runInContext(timed.context, { timeout });
    } catch (error) {
      const hasRunMs = process.cpuUsage(before).user / 1000;
      if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT' || hasRunMs > 0.8 * TIME_LIMIT_MS)
        throw error;
    }
  }
}

const VALIDATOR_MODULES: Record<string, string> = {
  'draft/2020-12': 'ajv/dist/2020',
  'draft/2019-09': 'ajv/dist/2019',
  'draft-07': 'ajv',
};

/** A draft's address is taken with either scheme, and with or without its `#`. */
function validatorModuleFor($schema: unknown = 'https://json-schema.org/draft/2020-12/schema'): string {
  const draft = /^https?:\/\/json-schema\.org\/(draft.+)\/schema#?$/.exec(String($schema))?.[1];
  const name = draft && VALIDATOR_MODULES[draft];
  if (!name) throw invalid('schema.$schema', 'must name draft 2020-12, 2019-09 or 07 of JSON Schema, or be left out');
  return name;
}

/** Loads on first use, as most installations declare no schema. A validator that was stopped midway is of no further use. */
function validatorFactory($schema: unknown, schema: unknown) {
  const { RE2JS } = require('re2js') as typeof import('re2js');
  const linearRegExp = (pattern: string) => {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    return { test: (value: string) => compiled.matcher(value).find(), toString: () => pattern };
  };
  const options: Options = {
    strictTypes: false,
    strictTuples: false,
    ownProperties: true,
    // In binary, 19.99 is not quite a multiple of 0.01.
    multipleOfPrecision: 6,
    logger: false,
    code: { regExp: Object.assign(linearRegExp, { code: 'linearRegExp' }) },
  };
  const Ajv: typeof import('ajv').Ajv = require(validatorModuleFor($schema));
  // An unknown keyword is refused as a likely slip, but for the annotations of a schema copied from OpenAPI.
  const annotations = new Set(JSON.stringify(schema).match(/(?<=")(example|x-[\w:-]+)(?=":)/g));
  const withFormats = require('ajv-formats') as typeof import('ajv-formats').default;
  return () => withFormats(new Ajv(options).addVocabulary([...annotations]));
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

/** Throws a Problem for a schema that is malformed, refers to another document, or needs a backtracking pattern. */
export function compileEventSchema(given: object | boolean): DataCheck {
  const { $schema, ...keywords } = given as { $schema?: unknown };
  const schema = typeof given === 'boolean' ? given : keywords;
  const create = validatorFactory($schema, schema);
  let validate: ValidateFunction;
  try {
    validate = withinTimeLimit(() => create().compile(schema));
  } catch (error) {
    // Ajv words a refusal of an unknown format as it does the warning of its lenient mode.
    throw invalid('schema', (error as Error).message.replace(' ignored in schema', ''));
  }
  if ('$async' in validate) throw invalid('schema', '$async is not part of JSON Schema');

  function check(data: unknown, field: string): void {
    try {
      if (withinTimeLimit(() => validate(data))) return;
    } catch (error) {
      const cause = (error as Error).message;
      throw new Problem('schema_violation', `${field} could not be checked against its schema: ${cause}`, field);
    }
    throw violation(validate.errors![0]!, field);
  }
  return Object.assign(check, { passes: (data: unknown) => validate(data) });
}

/**
 * The items whose data is known to pass its check. Setting a time limit costs more than most checks do, so these share
 * one. Any other item must be checked alone, which tells what is wrong with it.
 */
export function passingTogether<Item extends { value: unknown }>(
  items: Item[],
  checkOf: (item: Item) => DataCheck | null,
): Set<Item> {
  const checked = items.flatMap((item) => {
    const check = checkOf(item);
    return check ? { item, check } : [];
  });
  const passing = new Set<Item>();
  if (checked.length < 2) return passing;
  try {
    withinTimeLimit(() => {
      for (const { item, check } of checked) if (check.passes(item.value)) passing.add(item);
    });
  } catch {
    // Out of time, or of stack.
  }
  return passing;
}
