// The calls that `hookline export` and `hookline apply` need, beyond those of each resource.
import { z } from 'zod';
import { destinationSchema } from '../../../core/destinations/kinds';
import { parseJsonBody } from '../../../core/domain/event/json-body';
import { identifier, parseInput } from '../../../core/domain/input';
import { stringifyExactJson } from '../../../core/domain/json/exact-json';
import { definitionSchema } from '../../../core/domain/policy/definition';
import { Problem } from '../../../core/domain/problem';
import { tenantId } from '../../../core/domain/tenant-id';
import { formatTime } from '../../../core/domain/time';
import { type Preview, previewConfiguration, type Resource } from '../../../core/operations/configuration/preview';
import { revealReceiver } from '../../../core/operations/endpoints/secrets';
import { ADMIN, route } from '../../http/route';
import { MAX_BODY_BYTES } from '../../http/serve-route';
import { eventType, timestamp } from '../fields';
import { newEndpoint } from './endpoint-input';
import { declarationInput, MAX_DECLARATION_BYTES } from './event-types';
import { tenantChanges } from './tenants';

/** For each kind, what the call that stores it takes. */
const INPUTS = {
  policy: { key: 'name', id: identifier, fields: definitionSchema, maxBytes: MAX_BODY_BYTES },
  event_type: { key: 'name', id: eventType, fields: declarationInput, maxBytes: MAX_DECLARATION_BYTES },
  tenant: { key: 'id', id: tenantId, fields: tenantChanges, maxBytes: MAX_BODY_BYTES },
  endpoint: { key: 'id', id: identifier, fields: newEndpoint, maxBytes: MAX_BODY_BYTES },
};

const values = z.record(z.string(), z.unknown());
const strings = z.record(z.string(), z.string());

const resourceInput = z.strictObject({
  kind: z.enum(['policy', 'event_type', 'tenant', 'endpoint']),
  id: z.string().meta({ description: 'Its id or name.' }),
  fields: values.meta({ description: 'The body of the call that creates it.' }),
});

/** Reads the fields as the body of their own call, so that the same ones are refused. */
function resourceOf({ kind, id, fields }: z.output<typeof resourceInput>): Resource | Problem {
  const input = INPUTS[kind];
  const text = stringifyExactJson(fields);
  if (Buffer.byteLength(text) > input.maxBytes)
    return new Problem('too_large', `It is over the limit of ${input.maxBytes / 1024} KiB as JSON.`);
  try {
    const checkedId = parseInput(input.id, id, [input.key]);
    return { kind, id: checkedId, fields: parseInput(input.fields, parseJsonBody(text).value) } as Resource;
  } catch (error) {
    if (error instanceof Problem) return error;
    throw error;
  }
}

const previewSchema = z
  .object({
    action: z.enum(['create', 'update', 'unchanged', 'refused']),
    old: values.nullable().meta({ description: 'For an update, the fields that differ, with secrets masked.' }),
    new: values.nullable(),
    error: z.object({ code: z.string(), detail: z.string(), field: z.string().nullable() }).nullable(),
  })
  .meta({ id: 'ResourcePreview' });

function previewView(preview: Preview): z.input<typeof previewSchema> {
  const blank = { old: null, new: null, error: null };
  if (preview === null) return { ...blank, action: 'unchanged' };
  if (!(preview instanceof Problem))
    return preview.old ? { ...blank, ...preview, action: 'update' } : { ...blank, action: 'create' };
  const error = { code: preview.code, detail: preview.message, field: preview.field ?? null };
  return { ...blank, action: 'refused', error };
}

const credentialsSchema = z
  .object({
    url: z.string().nullable(),
    destination: destinationSchema.optional(),
    secret: z.string(),
    previous_secrets: z.array(z.object({ secret: z.string(), expires_at: timestamp })),
    headers: strings,
    oauth2: z
      .object({
        token_url: z.string(),
        client_id: z.string(),
        client_secret: z.string(),
        scope: z.string().optional(),
        extra_params: strings.optional(),
      })
      .nullable(),
    tls: z.object({ ca: z.string(), cert: z.string(), key: z.string() }).partial().nullable(),
  })
  .meta({ id: 'EndpointCredentials' });

export const configurationRoutes = [
  route({
    method: 'POST',
    path: '/v1/configuration/preview',
    name: 'previewConfiguration',
    summary: 'Check policies, event types, tenants and endpoints, and change nothing',
    description:
      'Tells, for each resource in order, what storing it would change or why it would be refused. They may name each other. Endpoint quotas are not checked.',
    roles: ADMIN,
    body: z
      .strictObject({ resources: z.array(resourceInput).max(5000) })
      .meta({ example: { resources: [{ kind: 'tenant', id: 'acme', fields: { name: 'Acme' } }] } }),
    maxBodyBytes: 8 * 1024 * 1024,
    response: z.object({ data: z.array(previewSchema) }),
    handle: async ({ principal, body }, services) => ({
      data: (await previewConfiguration(services, principal, body.resources.map(resourceOf))).map(previewView),
    }),
  }),
  route({
    method: 'GET',
    path: '/v1/webhook-endpoints/{id}/credentials',
    name: 'getCredentials',
    summary: "Reveal all of an endpoint's credentials",
    description: 'In the fields that create an endpoint, so that it can be made again elsewhere.',
    roles: ADMIN,
    action: 'endpoint.secret_read',
    response: credentialsSchema,
    async handle({ principal, params }, { store }) {
      const { url, destination, secrets, headers, oauth2, tls } = await revealReceiver(store, principal, params.id);
      const previous_secrets = secrets
        .filter(({ expiresAt }) => expiresAt !== null && expiresAt > store.clock.now())
        .map(({ secret, expiresAt }) => ({ secret, expires_at: formatTime(expiresAt!) }));
      const target = destination
        ? { url: null, destination: destination as z.input<typeof destinationSchema> }
        : { url };
      return { ...target, secret: secrets[0]!.secret, previous_secrets, headers, oauth2, tls };
    },
  }),
];
