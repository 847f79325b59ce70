import { NAMED_WIRES } from './verify-named-wires';

export type WireName = keyof typeof NAMED_WIRES;

/** How a request is signed, in the form that a policy's `wire` takes. Its texts hold placeholders such as `{id}`. */
export interface WireDefinition {
  signed: string;
  algorithm: 'hmac-sha256' | 'hmac-sha512' | 'hmac-sha1';
  key: 'text' | 'base64';
  encoding: 'hex' | 'base64';
  signature?: string;
  ed25519_signature?: string;
  separator?: string;
  headers: Record<string, string>;
}

/** What an endpoint shows as its `wire`. */
export type Wire = WireName | WireDefinition | readonly (WireName | WireDefinition)[];

export interface ResolvedWire extends WireDefinition {
  name: WireName | 'custom';
  /** The header that holds the signatures. */
  signatureHeader: string;
  /** The placeholder by which the time is signed, if it is. */
  signedTime: string | undefined;
}

/** Splits a template into literal text, at the even indexes, and placeholders' names, at the odd ones. */
export const splitTemplate = (template: string) => template.split(/\{(\w+)\}/);

export const placeholdersIn = (template: string) => splitTemplate(template).filter((_, at) => at % 2 === 1);

export const WIRE_NAMES = Object.keys(NAMED_WIRES) as WireName[];

/** Each of the wires, with its definition. Throws a TypeError for one that does not exist or cannot be used. */
export function resolveWires(wire: Wire): ResolvedWire[] {
  return [wire].flat().map((one) => {
    if (typeof one === 'string' && !WIRE_NAMES.includes(one)) {
      throw new TypeError(`There is no wire "${one}": give a definition, or one of ${WIRE_NAMES.join(', ')}`);
    }
    const definition: WireDefinition = typeof one === 'string' ? NAMED_WIRES[one] : one;
    const { signed = '', headers = {} } = definition;
    const signatureHeader = Object.keys(headers).find((name) => headers[name]?.includes('{signatures}'));
    if (!signatureHeader || !signed.includes('{body}')) {
      throw new TypeError('A wire needs {body} in `signed`, and {signatures} in one of its `headers`');
    }
    const signedTime = placeholdersIn(signed).find((name) => name.startsWith('timestamp'));
    return { ...definition, name: typeof one === 'string' ? one : 'custom', signatureHeader, signedTime };
  });
}
