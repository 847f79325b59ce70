// What a tenant's own key may do to an endpoint. An admin may do anything.
import type { Actor } from '../actor';
import { forbidden, mayReadSecrets } from '../principal';
import { type Endpoint, reachOf } from './endpoint';
import { defaultMaxInFlightOf, isPulled } from './pull';
import { covers, intersect } from '../event/scopes';
import { isSameJson } from '../json/equality';
import { stringifyExactJson } from '../json/exact-json';
import { maskPassword, publicAddressOf } from './url-masks';

/** Whether the endpoint's URL or destination has changed. */
export const isRetargeted = ({ receiver: before }: Endpoint, { receiver: after }: Endpoint) =>
  after.url !== before.url || !isSameJson(after.destination ?? null, before.destination ?? null);

/** Whether all that can arrive at the endpoint, pending deliveries included, is within the caller's scopes. */
function staysInScopes({ scopes }: Actor, before: Endpoint, after: Endpoint): boolean {
  // An owner's scopes are checked before each attempt, while `event_types` counts only at publishing.
  if (after.owner && covers(scopes, after.owner.scopes)) return true;
  return covers(scopes, reachOf(before)) && covers(scopes, reachOf(after));
}

/** A scoped key has no say over an endpoint that also receives other events, and may not read its secrets. */
export const coversEndpoint = ({ scopes }: Actor, endpoint: Endpoint) => covers(scopes, reachOf(endpoint));

/** Whether the caller may see the endpoint's signing secret, and so also the path and query of its URLs. */
export const mayReadSecretsOf = (actor: Actor, endpoint: Endpoint) =>
  mayReadSecrets(actor) && coversEndpoint(actor, endpoint);

/** Where the endpoint's messages go, with as much masked as this caller may not see. */
export const addressShownTo = (actor: Actor, endpoint: Endpoint) =>
  mayReadSecretsOf(actor, endpoint) ? maskPassword(endpoint.receiver.url) : publicAddressOf(endpoint.receiver);

export function requireCoversEndpoint(actor: Actor, endpoint: Endpoint, field?: string): void {
  if (coversEndpoint(actor, endpoint)) return;
  throw forbidden(
    "The endpoint receives events outside this key's scopes, so this needs a key with wider ones.",
    field,
  );
}

/** Throws a Problem unless the caller may make this change. For a new endpoint, `before` holds its defaults. */
export function checkRights(actor: Actor, before: Endpoint, after: Endpoint): void {
  if (actor.role === 'admin') return;
  const adminOnly = (field: string, what: string) => forbidden(`Only an admin key may ${what}.`, field);
  if (after.policy !== before.policy) throw adminOnly('policy', "set an endpoint's policy");
  if (after.settings.pii_enabled && !before.settings.pii_enabled)
    throw adminOnly('pii_enabled', 'enable personal data');
  // Fetched messages cost less than open calls, so a polling endpoint's limit is no grant of as many calls.
  const granted = isPulled(before) ? 0 : before.settings.max_in_flight;
  if (after.settings.max_in_flight > Math.max(defaultMaxInFlightOf(after), granted)) {
    throw adminOnly('max_in_flight', `raise max_in_flight above ${defaultMaxInFlightOf(after)}`);
  }
  if (after.owner_key_id !== before.owner_key_id && !(after.owner && covers(actor.scopes, after.owner.scopes))) {
    throw forbidden("An endpoint can only be moved to a key whose scopes are within this key's own.", 'owner_key_id');
  }
  const aims = {
    [after.receiver.destination ? 'destination' : 'url']: isRetargeted(before, after),
    event_types: String(after.settings.event_types) !== String(before.settings.event_types),
    // Which events pass a filter tells what their data holds.
    filter: stringifyExactJson(after.settings.filter) !== stringifyExactJson(before.settings.filter),
  };
  const field = Object.entries(aims).find(([, isChanged]) => isChanged)?.[0];
  if (field && !staysInScopes(actor, before, after)) {
    throw forbidden(
      `The endpoint would receive events outside this key's scopes, so the key cannot change its ${field}.`,
      field,
    );
  }
  const unreachable =
    aims.event_types && after.settings.event_types?.find((pattern) => intersect(actor.scopes, [pattern]).length === 0);
  if (unreachable) {
    throw forbidden(
      `"${unreachable}" is outside this key's scopes, so the endpoint would never receive it.`,
      'event_types',
    );
  }
}
