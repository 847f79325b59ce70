import { placeholdersIn, type ResolvedWire, splitTemplate } from './verify-definition';
import { WebhookVerificationError } from './verify-error';

/** Node's `request.headers`, a Fetch `Headers`, or a plain object with names in any case. */
export type WebhookHeaders = Record<string, string | string[] | undefined> | { get(name: string): string | null };

/** Placeholders' values, by name. */
export type Values = Record<string, string | undefined>;

/** What a request's headers say, not yet checked. */
export interface Claim {
  wire: ResolvedWire;
  values: Values;
  hmacDigests: string[];
  ed25519Signatures: string[];
}

/** These have no value on a first attempt, and a header that holds nothing else is then not sent. */
const MAY_BE_EMPTY = new Set(['retry_count', 'retry_reason']);

/** The first of the wires whose signature header the request has. */
export function findWire(headers: WebhookHeaders, wires: ResolvedWire[]): ResolvedWire | undefined {
  return wires.find(({ signatureHeader }) => valueOf(headers, signatureHeader));
}

/** The values in those of the wire's headers that are present and fit their templates. */
export function readValues(headers: WebhookHeaders, wire: ResolvedWire): Values {
  const found = Object.entries(wire.headers).map(([name, template]) => match(template, valueOf(headers, name) ?? ''));
  // Where two headers hold one placeholder, the first counts.
  return Object.assign({}, ...found.toReversed());
}

export function readClaim(headers: WebhookHeaders, wire: ResolvedWire): Claim {
  const values = readValues(headers, wire);
  for (const placeholder of ['signatures', ...placeholdersIn(wire.signed)]) {
    if (values[placeholder] !== undefined) continue;
    const header = Object.keys(wire.headers).find((name) => wire.headers[name]?.includes(`{${placeholder}}`));
    if (MAY_BE_EMPTY.has(placeholder)) values[placeholder] = '';
    else if (header) throw valueOf(headers, header) ? malformed(header, wire) : missingHeader(header);
  }

  const [hmac = [], ed25519 = []] = [wire.signature ?? '{digest}', wire.ed25519_signature].map((template) =>
    template ? signaturesIn(values.signatures ?? '', template, wire.separator) : [],
  );
  const digestsOf = (signatures: Values[]) => signatures.map(({ digest = '' }) => digest);
  // A signature's own template may be what carries the time.
  const allValues = { ...hmac[0], ...ed25519[0], ...values };
  return { wire, values: allValues, hmacDigests: digestsOf(hmac), ed25519Signatures: digestsOf(ed25519) };
}

/** The signatures of one kind in a list. Any of another kind or version is passed over. */
function signaturesIn(list: string, template: string, separator: string | undefined): Values[] {
  const pieces = separator === undefined ? [list] : list.split(separator);
  const piecesEach = separator === undefined ? 1 : template.split(separator).length;
  return pieces.flatMap((_, at) => {
    const signature = pieces.slice(at, at + piecesEach).join(separator);
    const values = match(template, signature.trim());
    // A header that was sent twice arrives joined by a comma, which no digest ends in.
    return values ? [{ ...values, digest: values.digest?.replace(/,$/, '') }] : [];
  });
}

/** Reads a text by its template: each placeholder runs up to the literal text after it. Null if it does not fit. */
function match(template: string, text: string): Values | null {
  const [opening = '', ...parts] = splitTemplate(template);
  if (text === '' || !text.startsWith(opening)) return null;
  const values: Values = {};
  for (let index = 0, start = opening.length; index < parts.length; index += 2) {
    const literal = parts[index + 1]!;
    const isLast = index + 2 === parts.length;
    const end = isLast ? text.length - literal.length : text.indexOf(literal, start);
    if (end < start || !text.startsWith(literal, end)) return null;
    values[parts[index]!] = text.slice(start, end).trim();
    start = end + literal.length;
  }
  return values;
}

function valueOf(headers: WebhookHeaders, name: string): string | undefined {
  if (typeof headers.get === 'function') return asUtf8(headers.get(name) ?? undefined);
  const wanted = name.toLowerCase();
  const value = Object.entries(headers).find(([key]) => key.toLowerCase() === wanted)?.[1];
  return asUtf8(Array.isArray(value) ? value.join(', ') : value);
}

/** Hookline sends a header's text as UTF-8, and Node gives one character for each byte. */
function asUtf8(value: string | undefined): string | undefined {
  if (value === undefined) return undefined;
  const decoded = Buffer.from(value, 'latin1').toString();
  return Buffer.from(decoded).toString('latin1') === value ? decoded : value;
}

export function missingHeader(name: string, advice = ''): WebhookVerificationError {
  return new WebhookVerificationError('missing_header', `The request has no ${name} header${advice}`);
}

function malformed(header: string, { headers }: ResolvedWire): WebhookVerificationError {
  return new WebhookVerificationError('malformed_header', `The ${header} header is not of the form ${headers[header]}`);
}
