import { Refusal } from '../api/client';
import type { BodyOf, Endpoint } from '../api/resources';
import type { FormValues } from '../forms/form-values';
import { targetOf } from './target-body';

type Changes = BodyOf<'/v1/webhook-endpoints/{id}', 'patch'>;
type NewEndpoint = BodyOf<'/v1/webhook-endpoints', 'post'>;

/** The endpoint form as a request to create one. What was left alone gets the API's default. */
export function newEndpoint(values: FormValues): NewEndpoint {
  const given = { ...targetOf(values), tenant_id: values.optional('tenant_id'), secret: values.optional('secret') };
  return { ...editedSettings(values), ...given };
}

/**
 * The fields that were edited, so that saving neither undoes someone else's change nor asks for one that the caller
 * may not make. A field that was emptied is null, which puts it back to its default.
 */
export function editedSettings(values: FormValues, before?: Endpoint): Changes {
  const settings = values.edited<Changes>({
    description: () => values.optional('description') ?? null,
    event_types: () => eventTypesOf(values, before),
    tags: () => (values.optional('tags') ? values.list('tags', before?.tags) : null),
    filter: () => values.json('filter') ?? null,
    max_in_flight: () => values.number('max_in_flight') ?? null,
    rate_limit: () => rateLimitOf(values),
    ordered: () => values.checked('ordered'),
    headers: () => values.headers('headers'),
    oauth2: () =>
      unlessBlank({
        extra_params: values.optional('oauth2.extra_params') ? values.fields('oauth2.extra_params') : null,
        token_url: values.text('oauth2.token_url'),
        client_id: values.text('oauth2.client_id'),
        scope: values.optional('oauth2.scope'),
        client_secret: values.optional('oauth2.client_secret'),
      }),
    tls: () =>
      unlessBlank({
        ca: values.optional('tls.ca'),
        cert: values.optional('tls.cert'),
        key: values.optional('tls.key'),
      }),
    signing: () => values.text('signing') as Changes['signing'],
    metadata: () => values.json('metadata') ?? null,
    policy: () => values.optional('policy') ?? null,
    pii_enabled: () => values.checked('pii_enabled'),
  });
  const isRetargeted = ['target', 'url', 'destination'].some(values.isEdited);
  return { ...settings, ...(isRetargeted && targetOf(values, before)) };
}

const unlessBlank = <Fields extends object>(fields: Fields) => (Object.values(fields).some(Boolean) ? fields : null);

function eventTypesOf(values: FormValues, before?: Endpoint) {
  if (values.text('event_types.receives') === 'all') return null;
  const chosen = new Set([...values.ticked('event_types.ticked'), ...values.list('event_types', before?.event_types)]);
  if (chosen.size === 0) throw new Refusal('Choose at least one type, or all events.', { field: 'event_types' });
  return [...chosen];
}

function rateLimitOf(values: FormValues) {
  const count = values.number('rate_limit.count');
  return count === undefined ? null : { count, per: values.text('rate_limit.per') };
}
