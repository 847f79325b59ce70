// An event type's `schemas`: a JSON Schema for each version of its data, as Svix keeps them. They only document.
import Ajv from 'ajv';
import { type JsonObject, stringifyExactJson } from '../../json/exact-json';

let ajv: Ajv | undefined;

/** Checks a schema against draft 7, which is Svix's. One that names another draft is taken on trust. */
export function isJsonSchema({ $schema = 'draft-07', ...schema }: JsonObject): boolean {
  ajv ??= new Ajv({ strict: false });
  return !String($schema).includes('draft-07') || ajv.validateSchema(JSON.parse(stringifyExactJson(schema))) === true;
}

/** The first example of the newest version that has one. */
export function exampleIn(schemas: Record<string, JsonObject>): unknown {
  // Keys that are whole numbers come in ascending order.
  const examples = Object.values(schemas).map((schema) =>
    Array.isArray(schema.examples) ? schema.examples[0] : schema.example,
  );
  return examples.findLast((example) => example !== undefined);
}
