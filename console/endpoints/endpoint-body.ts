import type { BodyOf, Endpoint } from '../api/resources';
import type { FormValues } from '../ui/form-values';

type Settings = BodyOf<'/v1/webhook-endpoints/{id}', 'patch'>;
type NewEndpoint = BodyOf<'/v1/webhook-endpoints', 'post'>;

/** The endpoint form as a request to create one, without the fields that were left blank. */
export function newEndpoint(values: FormValues): NewEndpoint {
  const fields = { ...settingsOf(values), tenant_id: values.optional('tenant_id'), secret: values.optional('secret') };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null)) as NewEndpoint;
}

/**
 * The endpoint form as a request to change one. It holds only what differs, so that saving neither undoes someone
 * else's change nor asks for a limit that only an admin may set.
 */
export function changedSettings(values: FormValues, before: Endpoint): Settings {
  const { oauth2, tls } = before;
  const shown: Record<string, unknown> = {
    ...before,
    oauth2: oauth2 && { token_url: oauth2.token_url, client_id: oauth2.client_id, scope: oauth2.scope ?? undefined },
    tls: tls && { ca: tls.ca?.trim(), cert: tls.cert?.trim() },
  };
  const differs = ([name, value]: [string, unknown]) => JSON.stringify(value) !== JSON.stringify(shown[name]);
  return Object.fromEntries(Object.entries(settingsOf(values)).filter(differs));
}

/** A blank field is null, which clears it; a field that the caller's form lacks is undefined. */
function settingsOf(values: FormValues) {
  const count = values.number('rate_limit.count');
  const tls = { ca: values.optional('tls.ca'), cert: values.optional('tls.cert'), key: values.optional('tls.key') };
  const oauth2 = {
    token_url: values.text('oauth2.token_url'),
    client_id: values.text('oauth2.client_id'),
    scope: values.optional('oauth2.scope'),
    client_secret: values.optional('oauth2.client_secret'),
  };
  return {
    url: values.text('url'),
    description: values.optional('description') ?? null,
    event_types: values.text('receives') === 'all' ? null : values.list('event_types'),
    filter: values.json('filter') ?? null,
    max_in_flight: values.number('max_in_flight') ?? null,
    rate_limit: count === undefined ? null : { count, per: values.text('rate_limit.per') },
    ordered: values.checked('ordered'),
    headers: values.pairs('headers'),
    oauth2: Object.values(oauth2).some(Boolean) ? oauth2 : null,
    tls: Object.values(tls).some(Boolean) ? tls : null,
    signing: values.text('signing'),
    metadata: values.json('metadata') ?? {},
    ...(values.has('policy') && { policy: values.optional('policy'), pii_enabled: values.checked('pii_enabled') }),
  };
}
