// Which fields of a destination are credentials. A kind's schema marks each with `.meta({ 'x-secret': … })`:
// `value` if the whole field is secret, and `password` for a URL whose password is. The field must accept `***`.
import { unescape } from 'node:querystring';
import { z } from 'zod';
import { MASK, maskPassword, urlParts } from '../domain/endpoint/url-masks';

type Fields = Record<string, unknown>;

interface SecretField {
  path: string[];
  secrecy: 'value' | 'password';
  value: string;
}

/** The secret fields that have a value, at any depth. */
function secretsIn(schema: z.core.$ZodType, value: unknown, path: string[] = []): SecretField[] {
  const secrecy = z.globalRegistry.get(schema)?.['x-secret'] as SecretField['secrecy'] | undefined;
  if (secrecy) return typeof value === 'string' ? [{ path, secrecy, value }] : [];
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => secretsIn(option, value, path));
  if (schema instanceof z.ZodObject) {
    const fields = Object.entries(schema.shape);
    return fields.flatMap(([name, field]) => secretsIn(field, (value as Fields | null)?.[name], [...path, name]));
  }
  const { def } = schema as z.ZodType;
  return 'innerType' in def ? secretsIn(def.innerType as z.ZodType, value, path) : [];
}

function withSecretsChanged<Config>(schema: z.ZodType, config: Config, change: (field: SecretField) => string): Config {
  const changed: Config = JSON.parse(JSON.stringify(config));
  for (const field of secretsIn(schema, config)) {
    const parent = field.path.slice(0, -1).reduce((fields, name) => fields[name] as Fields, changed as Fields);
    parent[field.path.at(-1)!] = change(field);
  }
  return changed;
}

/** The secret part of the field, as it is written. In a URL with no password, that is the user. */
const secretPartOf = ({ secrecy, value }: SecretField) =>
  secrecy === 'value' ? value : urlParts(value).credentials.replace(/^[^:]*:/, '');

export const withSecretsMasked = <Config>(schema: z.ZodType, config: Config) =>
  withSecretsChanged(schema, config, ({ secrecy, value }) => (secrecy === 'value' ? MASK : maskPassword(value)));

/** Puts the secrets of `stored` where `given` has a mask. `missing` is called for a mask that stands for nothing. */
export function withMasksFilled<Config>(
  schema: z.ZodType,
  given: Config,
  stored: Config | undefined,
  missing: (field: string) => never,
): Config {
  const kept = new Map(secretsIn(schema, stored).map((field) => [field.path.join('.'), secretPartOf(field)]));
  return withSecretsChanged(schema, given, (field) => {
    if (secretPartOf(field) !== MASK) return field.value;
    const name = field.path.join('.');
    const secret = kept.get(name) || missing(name);
    return field.secrecy === 'value' ? secret : field.value.replace(`${MASK}@`, () => `${secret}@`);
  });
}

export const secretValuesOf = (schema: z.ZodType, config: unknown): string[] =>
  secretsIn(schema, config).flatMap((field) => [secretPartOf(field), unescape(secretPartOf(field))]);
