import { maskedDestination } from '../../destinations/kinds';
import { Masked, type Values } from '../../domain/audit';
import { chosenSettings, type Endpoint } from '../../domain/endpoint/endpoint';
import { MASK, maskUrl } from '../../domain/endpoint/url-masks';

const withMaskedValues = (values: Record<string, string>) =>
  new Masked(values, Object.fromEntries(Object.keys(values).map((name) => [name, MASK])));

/** An endpoint as the audit log shows it. The path and query of a URL count as secrets. */
export function auditedValues({ status, disabled_reason, locked, policy, ...endpoint }: Endpoint): Values {
  const {
    url,
    destination,
    earlierUrls: _earlierUrls,
    logKey: _logKey,
    transform,
    pull,
    headers,
    secrets,
    oauth2,
    tls,
    ...others
  } = endpoint.receiver;
  const hasContent = transform && (transform.script !== null || Object.keys(transform.variables).length > 0);
  return {
    url: destination ? null : new Masked(url, maskUrl(url)),
    ...(destination && { destination: new Masked(destination, maskedDestination(destination)) }),
    status,
    disabled_reason,
    locked,
    policy,
    owner_key_id: endpoint.owner_key_id,
    ...chosenSettings(endpoint.settings),
    headers: withMaskedValues(headers),
    secret: new Masked(secrets),
    ...(pull?.tokenHash && { poll_token: new Masked(pull.tokenHash) }),
    ...(hasContent && {
      transform: transform.script && new Masked(transform.script),
      transform_enabled: transform.enabled ?? true,
      transform_variables: withMaskedValues(transform.variables),
    }),
    // Whatever else the receiver holds is encrypted in the store, so it is masked here.
    ...Object.fromEntries(
      Object.entries({ oauth2, tls, ...others }).map(([name, value]) => [name, value ? new Masked(value) : null]),
    ),
  };
}
