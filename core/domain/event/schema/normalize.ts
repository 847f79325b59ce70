// Brings a schema, as one of the many generators writes it, into a form that Ajv takes.
import { isJsonObject, type JsonObject } from '../../json/exact-json';
import { fieldAt } from '../../input';
import { compilePattern } from './patterns';

/** A part of a schema that events are not checked against. */
export interface NotEnforced {
  field: string;
  reason: string;
}

export interface Vocabulary {
  hasKeyword(name: string): boolean;
  hasFormat(name: string): boolean;
}

type Path = (string | number)[];

/** Keywords whose value is a schema, or a list of them. */
const APPLICATORS = new Set(
  [
    ['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else'],
    ['items', 'prefixItems', 'additionalItems', 'unevaluatedItems', 'contains'],
    ['additionalProperties', 'unevaluatedProperties', 'propertyNames'],
  ].flat(),
);
/** Keywords whose value holds schemas by name. */
const SCHEMA_MAPS = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
  'definitions',
  '$defs',
]);
/** These say nothing about the data, so nobody expects them to be enforced. */
const ANNOTATION = /^(x-.*|id|example|externalDocs|xml|\$anchor)$/;

function isReadable(pattern: string): boolean {
  try {
    compilePattern(pattern);
    return true;
  } catch {
    return false;
  }
}

function reasonNotEnforced(keyword: string, value: unknown, vocabulary: Vocabulary): string | null {
  if (!vocabulary.hasKeyword(keyword)) {
    return ANNOTATION.test(keyword) ? null : `"${keyword}" is not a keyword of this draft of JSON Schema.`;
  }
  if (typeof value !== 'string') return null;
  if (keyword === 'format' && !vocabulary.hasFormat(value)) return `Hookline does not know the format "${value}".`;
  if (keyword === 'pattern' && !isReadable(value)) return 'Hookline cannot read this regular expression.';
  return null;
}

/** Rewrites what draft 4 and OpenAPI 3.0 say in their own way. */
function modernize(schema: JsonObject): void {
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (schema[flag] === true && bound in schema) schema[flag] = schema[bound];
    else if (typeof schema[flag] === 'boolean') delete schema[flag];
  }
  // It adds null to `type`, and means nothing without one.
  if (schema.nullable !== true || schema.type === undefined) delete schema.nullable;
}

/** Calls `visit` with the schema and each of its subschemas. */
export function walkSchema(schema: unknown, visit: (schema: JsonObject, path: Path) => void, path: Path = []): void {
  if (Array.isArray(schema)) schema.forEach((item, at) => walkSchema(item, visit, [...path, at]));
  if (!isJsonObject(schema)) return;
  visit(schema, path);
  for (const [keyword, value] of Object.entries(schema)) {
    if (APPLICATORS.has(keyword)) walkSchema(value, visit, [...path, keyword]);
    if (!SCHEMA_MAPS.has(keyword) || !isJsonObject(value)) continue;
    for (const [name, member] of Object.entries(value)) walkSchema(member, visit, [...path, keyword, name]);
  }
}

/** Changes the schema in place, and gives the parts of it that will not be enforced. */
export function normalizeSchema(root: unknown, vocabulary: Vocabulary): NotEnforced[] {
  const notEnforced: NotEnforced[] = [];
  walkSchema(root, (schema, path) => {
    delete schema.$schema;
    modernize(schema);
    for (const [keyword, value] of Object.entries(schema)) {
      const reason = reasonNotEnforced(keyword, value, vocabulary);
      if (reason === null) continue;
      notEnforced.push({ field: fieldAt(['schema', ...path, keyword]), reason });
      // Ajv passes over an unknown keyword or format, but not over a pattern.
      if (keyword === 'pattern') delete schema.pattern;
    }
  });
  return notEnforced;
}
