// How a request changes the part of an endpoint that holds credentials.
import { invalid, Problem } from '../../domain/problem';
import type { Receiver, SigningMethod } from '../../domain/endpoint/receiver';
import { MASK, maskPassword, maskUrl, originOf, urlParts } from '../../domain/endpoint/url-masks';
import { signsWithEd25519, type Wire } from '../../domain/signing/wire';
import type { AddressGuard } from '../../destinations/network/address-guard';
import { headerRefusal } from '../../destinations/http/custom-headers';
import { cleanedTls, tlsRefusal } from '../../destinations/network/pem';
import { normalizeUrl } from '../../destinations/http/receiver-url';
import { currentSecret, newSecret, publicKeyOf, secretRefusal } from '../../destinations/signing/secrets';
import { type TransformChanges, withChangedTransform } from '../transformations/transform-changes';
import { checkTarget, hasOtherReaders, type TargetChanges, withChangedTarget } from './destination-changes';

const MOST_LIVE_SECRETS = 10;
export const MOST_HEADERS = 50;

type TokenParams = Record<string, string>;

export interface ReceiverChanges extends TargetChanges, TransformChanges {
  headers?: Record<string, string> | null;
  /** In place of `headers`: sets these, removes those that are null, and keeps the rest. */
  headerPatch?: Record<string, string | null>;
  oauth2?: {
    token_url: string;
    client_id: string;
    client_secret?: string;
    scope?: string | null;
    extra_params?: TokenParams | null;
  } | null;
  tls?: { ca?: string | null; cert?: string | null; key?: string } | null;
}

const isSameServer = (url: string, other: string) => originOf(url) === originOf(other);

async function checkedUrl(
  guard: AddressGuard,
  text: string,
  before: string | undefined,
  field: string,
): Promise<string> {
  if (text === before) return before;
  let url: string;
  try {
    url = normalizeUrl(text);
  } catch (error) {
    throw invalid(field, (error as Error).message);
  }
  if (before !== undefined && [before, maskPassword(before), maskUrl(before)].includes(url)) return before;
  const { credentials, path } = urlParts(url);
  if (credentials.split(':').at(-1) === MASK)
    throw invalid(field, `has ${MASK} for its password; give the password itself`);
  if (path === `/${MASK}`) throw invalid(field, `has ${MASK} for its path; give the whole URL`);
  const refusal = await guard.refusalOf(url);
  if (refusal) throw new Problem('url_not_allowed', `${field}: ${refusal}`, field);
  return url;
}

/** Normalizes and checks the URLs, and a destination's servers. It resolves their names, so it belongs before a transaction. */
export async function withCheckedUrls<Changes extends ReceiverChanges>(
  guard: AddressGuard,
  changes: Changes,
  before?: Receiver,
) {
  await checkTarget(guard, changes, before);
  const checked = { ...changes };
  if (changes.url != null) checked.url = await checkedUrl(guard, changes.url, before?.url, 'url');
  if (changes.oauth2) {
    const token_url = await checkedUrl(guard, changes.oauth2.token_url, before?.oauth2?.token_url, 'oauth2.token_url');
    checked.oauth2 = { ...changes.oauth2, token_url };
  }
  return checked;
}

function changedHeaders(before: Receiver['headers'], given: Record<string, string>): Receiver['headers'] {
  const names = new Set<string>();
  const entries = Object.entries(given).map(([name, value]) => {
    const lowerName = name.toLowerCase();
    const kept = Object.entries(before).find(([other]) => other.toLowerCase() === lowerName)?.[1];
    const refusal =
      headerRefusal(name, value) ??
      (names.has(lowerName) ? 'is given twice' : null) ??
      (value === MASK && kept === undefined ? `has no value yet for ${MASK} to stand for` : null);
    if (refusal) throw invalid(`headers.${name}`, refusal);
    names.add(lowerName);
    return [name, value === MASK ? kept : value.trim()];
  });
  return Object.fromEntries(entries);
}

function patchedHeaders(before: Receiver['headers'], patch: Record<string, string | null>): Record<string, string> {
  const named = new Set(Object.keys(patch).map((name) => name.toLowerCase()));
  const kept = Object.entries(before).filter(([name]) => !named.has(name.toLowerCase()));
  const all = [...kept, ...Object.entries(patch).filter(([, value]) => value !== null)];
  if (all.length > MOST_HEADERS) throw invalid('headers', `must be at most ${MOST_HEADERS}`);
  return Object.fromEntries(all) as Record<string, string>;
}

function changedTokenParams(before: TokenParams | undefined, given: TokenParams | null | undefined) {
  if (!given) return given === undefined ? before : undefined;
  const entries = Object.entries(given).map(([name, value]) => {
    if (value !== MASK) return [name, value];
    if (before && Object.hasOwn(before, name)) return [name, before[name]];
    throw invalid(`oauth2.extra_params.${name}`, `has no value yet for ${MASK} to stand for`);
  });
  return Object.fromEntries(entries) as TokenParams;
}

function changedOauth2(before: Receiver['oauth2'], given: NonNullable<ReceiverChanges['oauth2']>): Receiver['oauth2'] {
  const { token_url, client_id, scope } = given;
  // A secret that was given for one server is never sent to another.
  const kept = before && isSameServer(before.token_url, token_url) ? before : undefined;
  const client_secret = (given.client_secret ?? MASK) === MASK ? kept?.client_secret : given.client_secret;
  const extra_params = changedTokenParams(kept?.extra_params, given.extra_params);
  if (client_secret === undefined) throw invalid('oauth2.client_secret', 'is required');
  return { token_url, client_id, client_secret, ...(scope && { scope }), ...(extra_params && { extra_params }) };
}

function changedTls(before: Receiver['tls'], given: NonNullable<ReceiverChanges['tls']>): Receiver['tls'] {
  const { ca, cert } = given;
  const tls = { ca: ca || undefined, cert: cert || undefined, key: given.key ?? (cert ? before?.key : undefined) };
  const refusal = tlsRefusal(tls);
  if (refusal) throw invalid(`tls.${refusal.field}`, refusal.message);
  return ca || cert ? cleanedTls(tls) : null;
}

export function changedReceiver(before: Receiver, changes: ReceiverChanges): Receiver {
  const { headerPatch, oauth2, tls } = changes;
  const headers = headerPatch ? patchedHeaders(before.headers, headerPatch) : changes.headers;
  const receiver = {
    ...withChangedTransform(withChangedTarget(before, changes), changes),
    headers: headers === undefined ? before.headers : changedHeaders(before.headers, headers ?? {}),
    oauth2: oauth2 === undefined ? before.oauth2 : oauth2 && changedOauth2(before.oauth2, oauth2),
    tls: tls === undefined ? before.tls : tls && changedTls(before.tls, tls),
  };
  if (receiver.destination && receiver.oauth2)
    throw invalid('oauth2', 'is only for an endpoint with a url: set it to null');
  return receiver;
}

/** Throws a Problem if stored credentials would follow the endpoint to another server or queue, whose owner could read them. */
export function refuseCarriedCredentials(
  before: Receiver,
  after: Receiver,
  { headers, oauth2 }: ReceiverChanges,
): void {
  if (!hasOtherReaders(before, after)) return;
  const place = after.destination ? 'destination' : 'server';
  const refusal = (field: string) => invalid(field, `is not carried to another ${place}: give it again, or remove it`);
  const carried = Object.entries(headers === undefined ? before.headers : (headers ?? {})).find(
    ([, value]) => headers === undefined || value === MASK,
  );
  if (carried) throw refusal(`headers.${carried[0]}`);
  if (before.oauth2 && oauth2 !== null && (oauth2?.client_secret ?? MASK) === MASK)
    throw refusal('oauth2.client_secret');
}

export const signingMethodOf = ({ secrets }: Receiver): SigningMethod =>
  publicKeyOf(secrets[0]!.secret) ? 'ed25519' : 'hmac';

export interface Rotation {
  /** Made if not given. */
  secret: string | null | undefined;
  method: SigningMethod;
  wire: Wire;
  overlapMs: number;
}

/** Puts a secret first. The older ones sign for the overlap at most. */
export function withNewSecret(
  receiver: Receiver,
  { secret: given, method, wire, overlapMs }: Rotation,
  now: number,
): Receiver {
  const secret = given ?? newSecret(method);
  const refusal = secretRefusal(secret, { wire, method });
  if (refusal) throw invalid(method === 'ed25519' && !signsWithEd25519(wire) ? 'signing' : 'secret', refusal);
  const older = receiver.secrets
    .map((it) => ({ ...it, expiresAt: Math.min(it.expiresAt ?? Infinity, now + overlapMs) }))
    .filter((it) => it.expiresAt > now && it.secret !== secret);
  if (older.length >= MOST_LIVE_SECRETS) {
    throw invalid('overlap', `would leave more than ${MOST_LIVE_SECRETS} secrets signing; "0s" ends the older ones`);
  }
  return { ...receiver, secrets: [currentSecret(secret), ...older] };
}
