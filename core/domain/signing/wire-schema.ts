// What a policy may give as its `wire`.
import { z } from 'zod';
import { headerNameRefusal } from '../endpoint/header-names';
import { text } from '../input';
import { ALGORITHMS, headersOf, PLACEHOLDER, PLACEHOLDERS, type Wire, WIRE_NAMES, type WireDefinition } from './wire';

const MAX_TEMPLATE_LENGTH = 500;
const MAX_HEADERS = 20;
const MAX_WIRES = 5;

/** Refuses any placeholder but the common ones and `own`. */
function onlyKnownPlaceholders(own: string) {
  const known = [own, ...PLACEHOLDERS];
  return (template: string, context: z.RefinementCtx) => {
    const unknown = [...template.matchAll(PLACEHOLDER)].find(([, name]) => !known.includes(name!))?.[0];
    if (unknown === undefined) return;
    const choices = known.map((name) => `{${name}}`).join(', ');
    context.addIssue({ code: 'custom', message: `cannot hold ${unknown}; its placeholders are ${choices}` });
  };
}

const headerText = z
  .string()
  .min(1, 'must not be empty')
  .max(MAX_TEMPLATE_LENGTH)
  .regex(/^[ -~]*$/, 'goes into a header, so it must be printable ASCII');

const signature = headerText
  .trim()
  .superRefine(onlyKnownPlaceholders('digest'))
  .refine((template) => template.includes('{digest}'), 'must hold {digest}');

const headers = z
  .record(z.string(), headerText.trim().superRefine(onlyKnownPlaceholders('signatures')))
  .superRefine((given, context) => {
    const seen = new Set<string>();
    for (const name of Object.keys(given)) {
      const message = headerNameRefusal(name) ?? (seen.has(name.toLowerCase()) ? 'is given twice' : null);
      if (message) context.addIssue({ code: 'custom', path: [name], message });
      seen.add(name.toLowerCase());
    }
  })
  .refine((given) => Object.keys(given).length <= MAX_HEADERS, `must be at most ${MAX_HEADERS}`)
  .refine(
    (given) => Object.values(given).some((template) => template.includes('{signatures}')),
    'must have one that holds {signatures}, or no signature would be sent',
  );

const definition = z
  .strictObject({
    signed: text(MAX_TEMPLATE_LENGTH)
      .superRefine(onlyKnownPlaceholders('body'))
      .refine((template) => template.includes('{body}'), 'must hold {body}, or a changed body would still verify')
      .meta({ description: 'The text that is signed.', example: '{timestamp}.{body}' }),
    algorithm: z.enum(ALGORITHMS),
    key: z
      .enum(['text', 'base64'])
      .meta({ description: "The secret's own text, or the bytes that it encodes after any `whsec_`." }),
    encoding: z.enum(['hex', 'base64']).meta({ description: 'How a digest is written.' }),
    signature: signature.optional().meta({ description: "One secret's signature; `{digest}` unless given." }),
    ed25519_signature: signature.optional().meta({ description: 'The same for an ed25519 key, if the wire has one.' }),
    separator: headerText
      .optional()
      .meta({ description: 'Between the signatures of several live secrets. Without it the newest alone signs.' }),
    headers: headers.meta({ example: { 'Acme-Signature': 't={timestamp},{signatures}' } }),
  })
  .meta({ id: 'WireDefinition' }) satisfies z.ZodType<WireDefinition>;

const name = z.enum(WIRE_NAMES);
const CHOICES = `one of ${WIRE_NAMES.join(', ')}, or an object that defines a wire`;

/** Two wires may both send a header only if they would give it the same value. */
function refuseClashes(wires: Wire, context: z.RefinementCtx): void {
  const seen = new Map<string, string>();
  for (const [header, template] of headersOf(wires)) {
    const earlier = seen.get(header.toLowerCase());
    if (earlier !== undefined && (earlier !== template || template.includes('{signatures}'))) {
      return context.addIssue({ code: 'custom', message: `has two wires that both set the header ${header}` });
    }
    seen.set(header.toLowerCase(), template);
  }
}

const list = z
  .array(z.union([name, definition], `must be ${CHOICES}`))
  .min(1, 'must hold at least one wire')
  .max(MAX_WIRES, `must hold at most ${MAX_WIRES} wires`)
  .superRefine(refuseClashes);

export const wireSchema = z
  .union([name, definition, list], `must be ${CHOICES}, or a list of these`)
  .meta({ id: 'Wire', description: 'How requests are signed: a name, a definition, or a list that are all sent.' });
