// Works out what an endpoint will be after a request, and refuses a bad one. It stores nothing.
import type { Actor } from '../../domain/actor';
import { DAY } from '../../domain/duration';
import { forbidden } from '../../domain/principal';
import {
  chosenSettings,
  DEFAULT_MAX_IN_FLIGHT,
  type Endpoint,
  type EndpointSettings,
  type EndpointStatus,
  isLive,
} from '../../domain/endpoint/endpoint';
import { defaultMaxInFlightOf } from '../../domain/endpoint/pull';
import { checkRights, isRetargeted } from '../../domain/endpoint/rights';
import { compileFilter } from '../../domain/event/filter';
import { isSameJson } from '../../domain/json/equality';
import { newId } from '../../domain/ids';
import { policyNotFound } from '../../domain/policy/definition';
import { invalid, Problem } from '../../domain/problem';
import type { SigningMethod } from '../../domain/endpoint/receiver';
import { signsWithEd25519, type Wire } from '../../domain/signing/wire';
import { headerSetByWire } from '../../destinations/http/custom-headers';
import { currentSecret, publicKeyOf, secretRefusal } from '../../destinations/signing/secrets';
import { findKey } from '../../store/queries/accounts/api-keys';
import type { Reader } from '../../store/database';
import type { NamedPolicy } from '../../store/queries/events/catalog';
import { endpointIdOfUid, isEndpointIdTaken } from '../../store/queries/endpoints/endpoints';
import { withChangedTarget } from './destination-changes';
import { DEFAULT_OVERLAP_MS } from './secrets';
import {
  changedReceiver,
  type ReceiverChanges,
  refuseCarriedCredentials,
  signingMethodOf,
  withNewSecret,
} from './receiver-changes';

export interface DraftContext {
  reader: Reader;
  actor: Actor;
  now: number;
  /** For an endpoint that names none. */
  defaultPolicy: string;
  findPolicy(name: string): Promise<NamedPolicy | undefined>;
}

/** Null puts a setting back to its default. */
export type EndpointChanges = ReceiverChanges & { [Name in keyof EndpointSettings]?: EndpointSettings[Name] | null } & {
  policy?: string | null;
  owner_key_id?: string | null;
  signing?: SigningMethod;
};

const DEFAULT_SETTINGS: EndpointSettings = {
  uid: null,
  description: '',
  metadata: {},
  event_types: null,
  tags: null,
  filter: null,
  pii_enabled: false,
  max_in_flight: DEFAULT_MAX_IN_FLIGHT,
  rate_limit: null,
  ordered: false,
};

function changedSettings(before: EndpointSettings, changes: EndpointChanges): EndpointSettings {
  const hasNewFilter = changes.filter !== undefined && !isSameJson(changes.filter, before.filter);
  if (hasNewFilter && changes.filter) compileFilter(changes.filter);
  const names = Object.keys(DEFAULT_SETTINGS) as (keyof EndpointSettings)[];
  const given = names
    .filter((name) => changes[name] !== undefined)
    .map((name) => [name, changes[name] ?? DEFAULT_SETTINGS[name]]);
  return { ...(hasNewFilter ? chosenSettings(before) : before), ...Object.fromEntries(given) };
}

async function ownerFor(
  { reader, now }: DraftContext,
  tenantId: string,
  keyId: string | null,
): Promise<Pick<Endpoint, 'owner' | 'owner_key_id'>> {
  if (keyId === null) return { owner: null, owner_key_id: null };
  const key = await findKey(reader, keyId);
  if (key?.role !== 'tenant' || key.tenant_id !== tenantId)
    throw invalid('owner_key_id', "is not a tenant key of the endpoint's tenant");
  if (!isLive(key, now)) throw invalid('owner_key_id', 'was revoked or has expired');
  return { owner: { scopes: key.scopes, expires_at: key.expires_at, revoked_at: null }, owner_key_id: keyId };
}

/** The endpoint after the changes, with its policy. Throws a Problem for a change that is bad, or not the caller's to make. */
async function changed(context: DraftContext, before: Endpoint, changes: EndpointChanges) {
  const { reader, actor } = context;
  const { owner_key_id = before.owner_key_id } = changes;
  const endpoint: Endpoint = {
    ...before,
    ...(owner_key_id !== before.owner_key_id && (await ownerFor(context, before.tenant_id, owner_key_id))),
    policy: changes.policy ?? before.policy,
    settings: changedSettings(before.settings, changes),
    receiver: changedReceiver(before.receiver, changes),
  };
  // A limit that was never chosen follows the endpoint when it is changed to or from polling.
  const hadDefault = before.settings.max_in_flight === defaultMaxInFlightOf(before);
  if (changes.max_in_flight === null || (hadDefault && changes.max_in_flight === undefined))
    endpoint.settings.max_in_flight = defaultMaxInFlightOf(endpoint);
  checkRights(actor, before, endpoint);
  if (actor.role !== 'admin' && isRetargeted(before, endpoint)) {
    refuseCarriedCredentials(before.receiver, endpoint.receiver, changes);
    // The operator trusted the old address with personal data, not the new one.
    endpoint.settings.pii_enabled = false;
  }
  if (changes.uid && ((await endpointIdOfUid(reader, before.tenant_id, changes.uid)) ?? before.id) !== before.id)
    throw new Problem('already_exists', `Another endpoint of the tenant has the uid "${changes.uid}".`, 'uid');
  const policy = await context.findPolicy(endpoint.policy);
  if (!policy) throw policyNotFound(endpoint.policy, 'policy');
  const replaced = headerSetByWire(endpoint.receiver.headers, policy.rules.wire);
  if (
    replaced &&
    (!isSameJson(endpoint.receiver.headers, before.receiver.headers) || endpoint.policy !== before.policy)
  ) {
    throw invalid(`headers.${replaced}`, "is reserved: Hookline sets it, as part of the policy's wire");
  }
  return { endpoint, policy };
}

export type NewEndpoint = EndpointChanges & {
  id?: string | null;
  tenant_id?: string | null;
  secret?: string | null;
  previous_secrets?: { secret: string; expires_at: number }[] | null;
  status?: EndpointStatus | null;
};

/** Ids are unique across tenants, so a tenant that could choose one could learn of, or take, another's. */
async function idsFor(
  reader: Reader,
  actor: Actor,
  id: NewEndpoint['id'],
): Promise<Pick<Endpoint, 'id' | 'serial_id'>> {
  if (!id) return { id: newId('ep') };
  if (actor.role !== 'admin') throw forbidden("Only an admin key may choose an endpoint's id.", 'id');
  if (!(await isEndpointIdTaken(reader, id))) return { id, serial_id: newId('ep') };
  throw new Problem('already_exists', `An endpoint "${id}" exists, or was deleted and its log is still kept.`, 'id');
}

const LONGEST_OVERLAP_MS = 90 * DAY;

function previousSecrets({ previous_secrets }: NewEndpoint, wire: Wire) {
  return (previous_secrets ?? []).map(({ secret, expires_at }, at) => {
    const refusal = secretRefusal(secret, { wire, method: publicKeyOf(secret) ? 'ed25519' : 'hmac' });
    if (refusal) throw invalid(`previous_secrets[${at}].secret`, refusal);
    return { ...currentSecret(secret), expiresAt: expires_at };
  });
}

/** `given` has been through `withCheckedUrls`. */
export async function draftEndpoint(context: DraftContext, tenantId: string, given: NewEndpoint): Promise<Endpoint> {
  const { reader, actor, now } = context;
  const blank: Endpoint = {
    ...(await idsFor(reader, actor, given.id)),
    tenant_id: tenantId,
    status: given.status ?? 'active',
    disabled_reason: given.status === 'disabled' ? 'manual' : null,
    locked: false,
    epoch: 0,
    status_changed_at: now,
    policy: context.defaultPolicy,
    settings: DEFAULT_SETTINGS,
    receiver: withChangedTarget({ url: '', headers: {}, secrets: [], oauth2: null, tls: null }, given),
    ...(await ownerFor(context, tenantId, actor.role === 'tenant' && actor.type === 'api_key' ? actor.key_id : null)),
  };
  const { endpoint, policy } = await changed(context, blank, { ...given, max_in_flight: given.max_in_flight ?? null });
  const { wire } = policy.rules;
  const rotation = { secret: given.secret, method: given.signing ?? 'hmac', wire, overlapMs: LONGEST_OVERLAP_MS };
  const receiver = withNewSecret({ ...endpoint.receiver, secrets: previousSecrets(given, wire) }, rotation, now);
  return { ...endpoint, receiver };
}

/** `given` has been through `withCheckedUrls`. */
export async function draftChange(context: DraftContext, before: Endpoint, given: EndpointChanges) {
  const changes = given.policy === null ? { ...given, policy: context.defaultPolicy } : given;
  const { endpoint, policy } = await changed(context, before, changes);
  const { wire } = policy.rules;
  const { signing: method = signingMethodOf(before.receiver) } = changes;
  if (method !== signingMethodOf(before.receiver)) {
    endpoint.receiver = withNewSecret(
      endpoint.receiver,
      { secret: undefined, method, wire, overlapMs: DEFAULT_OVERLAP_MS },
      context.now,
    );
  } else if (method === 'ed25519' && !signsWithEd25519(wire) && endpoint.policy !== before.policy) {
    throw invalid('policy', 'has a wire that is for HMAC alone, and the endpoint signs with ed25519');
  }
  return { endpoint, policy };
}
