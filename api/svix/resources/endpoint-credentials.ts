// An endpoint's signing secret and custom headers.
import { z } from 'zod';
import { publicKeyOf } from '../../../core/destinations/signing/secrets';
import { DAY, SECOND } from '../../../core/domain/duration';
import type { SigningSecret } from '../../../core/domain/endpoint/receiver';
import { mayReadSecretsOf } from '../../../core/domain/endpoint/rights';
import { Problem } from '../../../core/domain/problem';
import { changeEndpoint } from '../../../core/operations/endpoints/endpoints';
import { MOST_HEADERS } from '../../../core/operations/endpoints/receiver-changes';
import { revealCredentials, rotateSecret } from '../../../core/operations/endpoints/secrets';
import { ADMIN_OR_TENANT, route } from '../../http/route';
import { refusal } from '../errors';
import { json } from '../fields';
import { ENDPOINT, endpointIn } from '../finders';

export const signingSecret = z
  .string()
  .trim()
  .regex(/^((whsec_)?[A-Za-z\d+/=]{32,100}|whsk_[A-Za-z\d+/=]+)$/, 'must be whsec_ and the base64 of 24 to 75 bytes')
  .overwrite((secret) => (secret.includes('_') ? secret : `whsec_${secret}`));

/** The key in the form that Svix's verifiers take. For ed25519 that is the public one. */
function verifyingKey({ secret, isBareBase64 }: SigningSecret): string {
  if (secret.startsWith('whsec_')) return secret;
  return publicKeyOf(secret) ?? `whsec_${isBareBase64 ? secret : Buffer.from(secret).toString('base64')}`;
}

/** What Svix refuses, beyond the names that Hookline always does. */
const RESERVED_HEADER =
  /^((user-agent|trailers|age|cache-control|clear-site-data|expires|pragma|warning|content-(type|language|location))$|(x-)?svix-|x-(amzn?|goog|azure|fd)-|x-google|x-gfe)/i;

const headersOf = <Value extends z.ZodType>(value: Value) =>
  z.record(z.string(), value).check(({ value: headers, issues }) => {
    const fault = (message: string, ...path: string[]) =>
      issues.push({ code: 'custom', input: headers, message, path });
    const names = Object.keys(headers);
    if (names.length > MOST_HEADERS) fault(`must be at most ${MOST_HEADERS}`);
    for (const name of names) if (headers[name] !== null && RESERVED_HEADER.test(name)) fault('is reserved', name);
  });

export const customHeaders = headersOf(z.string());

const HEADERS = `${ENDPOINT}/headers` as const;

export const credentialRoutes = [
  route({
    method: 'GET',
    path: `${ENDPOINT}/secret`,
    name: 'v1.endpoint.get-secret',
    summary: 'Reveal the signing secret',
    action: 'endpoint.secret_read',
    async handle(request, services) {
      const { actor, id } = await endpointIn(request, services);
      return json({ key: verifyingKey((await revealCredentials(services.store, actor, id)).secret) });
    },
  }),
  route({
    method: 'POST',
    path: `${ENDPOINT}/secret/rotate`,
    name: 'v1.endpoint.rotate-secret',
    summary: 'Rotate the signing secret',
    action: 'endpoint.secret_rotated',
    body: z.object({
      key: signingSecret.nullish(),
      gracePeriodSeconds: z
        .int()
        .min(0)
        .max((7 * DAY) / SECOND)
        .nullish(),
    }),
    async handle(request, services) {
      const { actor, id } = await endpointIn(request, services);
      const { key, gracePeriodSeconds } = request.body;
      const overlapMs = gracePeriodSeconds == null ? undefined : gracePeriodSeconds * SECOND;
      await rotateSecret(services.store, actor, id, { secret: key, overlapMs }).catch((error) => {
        if (!(error instanceof Problem && error.field === 'overlap')) throw error;
        throw refusal(400, 'limit_reached', 'Too many older secrets still sign. A gracePeriodSeconds of 0 ends them.');
      });
    },
  }),
  route({
    method: 'GET',
    path: HEADERS,
    name: 'v1.endpoint.get-headers',
    summary: 'Get the custom headers',
    roles: ADMIN_OR_TENANT,
    async handle(request, services) {
      const { actor, id, view } = await endpointIn(request, services);
      const names = Object.keys(view.endpoint.receiver.headers);
      const isRevealed = names.length > 0 && mayReadSecretsOf(actor, view.endpoint);
      const headers = isRevealed ? (await revealCredentials(services.store, actor, id)).headers : {};
      return json({ headers, sensitive: names.filter((name) => !Object.hasOwn(headers, name)) });
    },
  }),
  route({
    method: 'PUT',
    path: HEADERS,
    name: 'v1.endpoint.update-headers',
    summary: 'Replace the custom headers',
    action: 'endpoint.updated',
    body: z.object({ headers: customHeaders }),
    async handle(request, services) {
      const { actor, id } = await endpointIn(request, services);
      await changeEndpoint(services, actor, id, { headers: request.body.headers });
    },
  }),
  route({
    method: 'PATCH',
    path: HEADERS,
    name: 'v1.endpoint.patch-headers',
    summary: 'Set or remove some custom headers',
    action: 'endpoint.updated',
    body: z.object({ headers: headersOf(z.string().nullable()), deleteHeaders: z.array(z.string()).nullish() }),
    async handle(request, services) {
      const { actor, id } = await endpointIn(request, services);
      const { headers, deleteHeaders } = request.body;
      const removed = Object.fromEntries(deleteHeaders?.map((name) => [name, null]) ?? []);
      await changeEndpoint(services, actor, id, { headerPatch: { ...removed, ...headers } });
    },
  }),
];
