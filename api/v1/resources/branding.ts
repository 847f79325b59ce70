import { z } from 'zod';
import { text } from '../../../core/domain/input';
import { putBranding } from '../../../core/operations/accounts/branding';
import { readBranding } from '../../../core/store/queries/accounts/branding';
import { ADMIN_OR_TENANT, route } from '../../http/route';

const INLINE_IMAGE = /^data:image\/[\w.+-]+[;,]/i;
const isUrl = (value: string, scheme: RegExp) => scheme.test(value) && !/\s/.test(value) && URL.canParse(value);

const newBranding = z
  .strictObject({
    name: text(100)
      .trim()
      .min(1)
      .refine((name) => !/\p{Cc}/u.test(name), 'must be one line')
      .nullable(),
    logo: text(200_000)
      .trim()
      .refine((it) => INLINE_IMAGE.test(it) || isUrl(it, /^https:\/\//i), 'must be an https URL or a data:image/… URL')
      .nullish(),
    accent_color: z
      .string()
      .trim()
      .regex(/^#?([\da-fA-F]{3}){1,2}$/, 'must be a colour such as #0a66c2')
      .overwrite((color) => color.replace(/^#?/, '#').replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3'))
      .nullish(),
    portal_url: text(2000)
      .trim()
      .refine((url) => isUrl(url, /^https?:\/\//i), 'must be a URL such as https://app.example.com/webhooks')
      .nullish()
      .meta({ description: 'Your own page where a customer manages its webhooks. Mail links to it.' }),
    public_catalog: z.boolean().nullish().meta({ description: 'Shows `/catalog` to anybody, with no key.' }),
  })
  .meta({ id: 'BrandingInput', example: { name: 'Acme', accent_color: '#0a66c2' } });

const brandingSchema = z
  .object({
    name: z.string().nullable(),
    logo: z.string().nullable(),
    accent_color: z.string().nullable(),
    portal_url: z.string().nullable(),
    public_catalog: z.boolean(),
  })
  .meta({ id: 'Branding' });

export const brandingRoutes = [
  route({
    method: 'GET',
    path: '/v1/branding',
    name: 'getBranding',
    summary: "Get the operator's branding",
    roles: ADMIN_OR_TENANT,
    response: brandingSchema,
    handle: (_request, { store }) => readBranding(store.db),
  }),
  route({
    method: 'PUT',
    path: '/v1/branding',
    name: 'putBranding',
    action: 'branding.updated',
    summary: 'Set the branding of the portal, the mail and the catalogue',
    description: 'Replaces it whole: a field that is left out is cleared.',
    body: newBranding,
    response: brandingSchema,
    handle: ({ principal, body }, { store }) =>
      putBranding(store, principal, {
        name: body.name,
        logo: body.logo ?? null,
        accent_color: body.accent_color ?? null,
        portal_url: body.portal_url ?? null,
        public_catalog: body.public_catalog ?? false,
      }),
  }),
];
