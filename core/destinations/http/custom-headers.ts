import { headerNameRefusal } from '../../domain/endpoint/header-names';
import { headersOf, type Wire, WIRE_NAMES } from '../../domain/signing/wire';

const MAX_VALUE_LENGTH = 8192;

/** A fixed value for any of these could only pass for a signature that it is not. */
const SIGNATURE_HEADERS = new Set(
  headersOf([...WIRE_NAMES])
    .filter(([, template]) => template.includes('{signatures}'))
    .map(([name]) => name.toLowerCase()),
);

/** Null if an endpoint may send this header, else why not. The value may be a credential, and is never quoted. */
export function headerRefusal(name: string, value: string): string | null {
  const nameRefusal = headerNameRefusal(name);
  if (nameRefusal) return nameRefusal;
  if (SIGNATURE_HEADERS.has(name.toLowerCase())) return `${name} is reserved: Hookline sets it`;
  if (/[\r\n]/.test(value)) return `The value of ${name} holds a line break`;
  if (/[^\t -~\xa0-\xff]/.test(value)) {
    return `The value of ${name} holds a control or non-Latin character, which HTTP cannot carry: encode it first`;
  }
  if (value.length > MAX_VALUE_LENGTH) return `The value of ${name} is over ${MAX_VALUE_LENGTH} characters`;
  return null;
}

/** The first of an endpoint's own headers that its wire also sets, and would replace. */
export function headerSetByWire(headers: Record<string, string>, wire: Wire): string | undefined {
  const set = new Set(headersOf(wire).map(([name]) => name.toLowerCase()));
  return Object.keys(headers).find((name) => set.has(name.toLowerCase()));
}
