import { z } from 'zod';
import { destinationSchema } from '../../../core/destinations/kinds';
import { ENDPOINT_STATUSES } from '../../../core/domain/endpoint/endpoint';
import { duration, identifier, text, time } from '../../../core/domain/input';
import { SIGNING_METHODS } from '../../../core/domain/endpoint/receiver';
import { script, scriptVariables } from '../../../core/domain/transform/transform-fields';
import { uid } from '../../../core/domain/uid';
import { MOST_HEADERS } from '../../../core/operations/endpoints/receiver-changes';
import { typePatterns } from '../fields';
import { tenantId } from '../../../core/domain/tenant-id';
import { stringifyExactJson } from '../../../core/domain/json/exact-json';
import { endpointTags } from '../../../core/domain/event/tags';

const url = z.string().max(4096).meta({ example: 'https://example.com/webhooks' });
const pem = text(64 * 1024);
const jsonObject = (maxLength: number) =>
  z
    .record(z.string(), z.unknown())
    .refine(
      (value) => stringifyExactJson(value).length <= maxLength,
      `must be at most ${maxLength} characters as JSON`,
    );

const OWN_TOKEN_PARAMS = ['grant_type', 'client_id', 'client_secret', 'scope'];
const tokenParams = z
  .record(text(100).trim().min(1), text(4096).trim())
  .refine((params) => Object.keys(params).length <= 20, 'must be at most 20')
  .refine(
    (params) => !OWN_TOKEN_PARAMS.some((name) => name in params),
    `must hold none of ${OWN_TOKEN_PARAMS.join(', ')}, which Hookline sets`,
  )
  .meta({
    description: 'Further form fields for the token server. Leave it out to keep the stored ones.',
    example: { audience: 'https://api.example.com' },
  });

export const secretInput = z.string().trim().max(512).meta({ description: 'Made if not given.' });

const settings = z.strictObject({
  url: url.nullable().meta({ description: 'An endpoint has either a `url` or a `destination`.' }),
  destination: destinationSchema.nullable(),
  policy: identifier.nullable().meta({ description: "Admin only. The tenant's default unless given." }),
  uid: uid('ep_')
    .nullable()
    .meta({ description: "A second name, unique in the tenant, by which Svix's API also finds it." }),
  description: text(1000).nullable(),
  metadata: jsonObject(8192).nullable(),
  event_types: typePatterns.nullable(),
  tags: endpointTags.nullable(),
  filter: jsonObject(32_768)
    .nullable()
    .meta({ description: 'Conditions on `data`.', example: { amount: { $gte: 100 } } }),
  headers: z
    .record(z.string(), z.string())
    .refine((headers) => Object.keys(headers).length <= MOST_HEADERS, `must be at most ${MOST_HEADERS}`)
    .nullable()
    .meta({ description: 'Sent with every request. A value of `***` keeps the one that is stored.' }),
  transform: script.nullable().meta({
    description: 'JavaScript that defines `function handler(webhook)`, and reshapes each request before it is signed.',
  }),
  transform_enabled: z.boolean().nullable().meta({ description: 'False keeps the script without running it.' }),
  transform_variables: scriptVariables.nullable(),
  pii_enabled: z.boolean().nullable().meta({ description: 'Admin only.' }),
  max_in_flight: z
    .int()
    .min(1)
    .max(512)
    .nullable()
    .meta({ description: '64 unless given, and more needs an admin; 512 for a polling endpoint.' }),
  rate_limit: z.strictObject({ count: z.int().min(1).max(1_000_000), per: duration('100ms', '1d') }).nullable(),
  ordered: z.boolean().nullable(),
  signing: z.enum(SIGNING_METHODS),
  oauth2: z
    .strictObject({
      token_url: url,
      client_id: text(1000).trim().min(1),
      client_secret: text(4096).trim().min(1).optional().meta({ description: 'Leave it out to keep the stored one.' }),
      scope: text(1000).trim().nullish(),
      extra_params: tokenParams.nullish(),
    })
    .nullable(),
  tls: z
    .strictObject({
      ca: pem.nullish(),
      cert: pem.nullish(),
      key: pem.optional().meta({ description: 'Leave it out to keep the stored one.' }),
    })
    .nullable(),
  owner_key_id: identifier.nullable(),
});

export const newEndpoint = settings
  .partial()
  .extend({
    id: identifier.nullish().meta({ description: 'Admin only. Unique across all tenants. Made if not given.' }),
    status: z.enum(ENDPOINT_STATUSES).nullish(),
    tenant_id: tenantId.nullish(),
    secret: secretInput.nullish(),
    previous_secrets: z
      .array(z.strictObject({ secret: z.string().trim().max(512), expires_at: time }))
      .max(9)
      .nullish()
      .meta({ description: 'Older secrets, newest first, that also sign until they expire: in 90 days at most.' }),
  })
  .meta({ id: 'EndpointInput', example: { url: 'https://example.com/webhooks', event_types: ['invoice.*'] } });

export const endpointChanges = settings
  .extend({ status: z.enum(ENDPOINT_STATUSES) })
  .partial()
  .meta({
    id: 'EndpointChanges',
    description: 'Null puts a field back to its default.',
    example: { status: 'active' },
  });
