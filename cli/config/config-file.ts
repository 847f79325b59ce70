// Reads the file of `hookline apply`. It checks the file's outline; the fields of each entry are the server's to check.
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { rawJson } from '../../client';
import { CommandError } from '../terminal/command-error';
import type { Kind } from './plan';
import { type Fault, parseYaml, type Path, Unquoted } from './yaml-text';

export const SECTIONS = {
  policies: { kind: 'policy', required: 'name' },
  event_types: { kind: 'event type', required: 'name' },
  tenants: { kind: 'tenant', required: 'id' },
  endpoints: { kind: 'endpoint', required: 'url' },
} as const satisfies Record<string, { kind: Kind; required: string }>;

export type Section = keyof typeof SECTIONS;
type Fields = Record<string, unknown>;

export interface Entry {
  fields: Fields;
  /** Takes a field as the API names it in an error, such as `retry.delays[1]`. */
  lineOf(field?: string | null): number;
}

/** A section that the file does not have, or leaves blank, is absent. */
export type Sections = Partial<Record<Section, Entry[]>>;

/** The fields of an entry that hold only text, at any depth. In them, `12345` and `true` are text too. */
const TEXT_FIELDS = new Set(
  [
    'id name uid tenant_id url description policy default_policy extends event_types tags feature_flag',
    'secret previous_secrets headers transform_variables oauth2 wire',
  ].flatMap((names) => names.split(' ')),
);
/** These name an entry or say where it belongs, so they are read here as well as by the server. */
const KEY_FIELDS = ['id', 'name', 'uid', 'tenant_id', 'url', 'extends'];

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** Which unquoted values are read as text. */
type AsText = 'all' | 'numbers' | 'none';

function jsonOf(value: unknown, asText: AsText, faults: Fault[]): unknown {
  if (Array.isArray(value)) return value.map((item) => jsonOf(item, asText, faults));
  if (isFields(value))
    return Object.fromEntries(Object.entries(value).map(([name, it]) => [name, jsonOf(it, asText, faults)]));
  if (!(value instanceof Unquoted)) return value;
  if (asText === 'all') return value.source;
  if (typeof value.value === 'boolean') return value.value;
  if (asText === 'numbers') return value.source;
  const digits = value.source.replace(/^(-?)\./, '$10.');
  if (JSON_NUMBER.test(digits)) return String(value.value) === digits ? value.value : rawJson(digits);
  const message = `${value.source} could be text or a number: put it in quotes, or write the number as in JSON`;
  faults.push({ line: value.line, message });
  return null;
}

/** A name may hold dots, as a header's can, so each step is the longest name that fits. */
function pathOf(field: string, value: unknown): Path {
  const index = /^\[(\d+)\]\.?/.exec(field);
  if (index && Array.isArray(value))
    return [Number(index[1]), ...pathOf(field.slice(index[0].length), value[+index[1]!])];
  const fits = (name: string) => field === name || field.startsWith(`${name}.`) || field.startsWith(`${name}[`);
  const [name] = isFields(value)
    ? Object.keys(value)
        .filter(fits)
        .toSorted((a, b) => b.length - a.length)
    : [];
  if (name === undefined) return [];
  return [name, ...pathOf(field.slice(name.length).replace(/^\./, ''), (value as Fields)[name])];
}

export function parseConfig(text: string): { sections: Sections; faults: Fault[] } {
  const { value: top, faults, lineOf } = parseYaml(text);
  const sections: Sections = {};
  const refuse = (path: Path, message: string) => void faults.push({ line: lineOf(path), message });
  const names = Object.keys(SECTIONS).join(', ');

  function entryOf(section: Section, given: unknown, at: number): Entry[] {
    const { kind, required } = SECTIONS[section];
    if (!isFields(given)) return refuse([section, at], `Each ${kind} must have fields, such as "${required}: …"`) ?? [];
    const isText = (name: string) => TEXT_FIELDS.has(name) || (section === 'tenants' && name === 'metadata');
    const asText = (name: string): AsText => (isText(name) ? 'all' : name === 'destination' ? 'numbers' : 'none');
    const fields = Object.fromEntries(
      Object.entries(given).map(([name, it]) => [name, jsonOf(it, asText(name), faults)]),
    );
    for (const name of KEY_FIELDS) {
      const value = fields[name];
      if (typeof value !== 'string' && value != null) refuse([section, at, name], `${name}: must be text`);
      else if (value && (name !== 'name' || name === required)) fields[name] = value.trim();
    }
    if (!fields[required] && !(section === 'endpoints' && fields.destination))
      refuse([section, at], `This ${kind} has no "${required}"`);
    return [{ fields, lineOf: (field) => lineOf([section, at, ...pathOf(field ?? '', fields)]) }];
  }

  if (faults.length === 0 && !isFields(top)) refuse([], `The file must have one or more of the sections ${names}`);
  for (const [name, list] of Object.entries(isFields(top) ? top : {})) {
    // Such a section is a place for anchors.
    if (name.startsWith('x-')) continue;
    if (!Object.hasOwn(SECTIONS, name)) refuse([name], `"${name}" is not one of the sections ${names}`);
    else if (Array.isArray(list))
      sections[name as Section] = list.flatMap((given, at) => entryOf(name as Section, given, at));
    else if (list !== null) refuse([name], `${name}: must be a list, with "- " before each entry`);
  }
  return { sections, faults };
}

export async function readText(file: string): Promise<string> {
  const bytes = await (file === '-' ? buffer(process.stdin) : readFile(file)).catch((error: Error) => {
    throw new CommandError(`${file} cannot be read (${error.message}).`);
  });
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new CommandError(`${file === '-' ? 'The input' : file} is not UTF-8: save it as UTF-8.`);
  }
}
