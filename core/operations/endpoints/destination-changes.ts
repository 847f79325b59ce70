// How a request sets or changes an endpoint's destination.
import { kindOf } from '../../destinations/kinds';
import type { AddressGuard } from '../../destinations/network/address-guard';
import type { Server } from '../../destinations/network/server';
import { withMasksFilled } from '../../destinations/secret-fields';
import type { DestinationConfig, Receiver } from '../../domain/endpoint/receiver';
import { withUrl } from '../../domain/endpoint/url-history';
import { MASK, originOf } from '../../domain/endpoint/url-masks';
import { invalid, Problem } from '../../domain/problem';

/** An endpoint has one of the two. Giving either takes the place of the other, and null counts as not given. */
export interface TargetChanges {
  url?: string | null;
  destination?: DestinationConfig | null;
}

/** The servers that `destination` has and `before` has not. */
function newServersOf(destination: DestinationConfig, before: DestinationConfig | undefined) {
  const known = before?.type === destination.type ? kindOf(before).servers(before) : [];
  const isKnown = ({ host, port, secure }: Server) =>
    known.some((it) => it.host === host && it.port === port && it.secure === secure);
  return kindOf(destination)
    .servers(destination)
    .filter((server) => !isKnown(server));
}

/** Whether someone else could now read the messages. One broker has many owners, so there another queue is enough. */
export function hasOtherReaders(before: Receiver, after: Receiver): boolean {
  if (!after.destination) return !!before.destination || originOf(before.url) !== originOf(after.url);
  return before.url !== after.url || newServersOf(after.destination, before.destination).length > 0;
}

/** Throws a Problem if the endpoint would have both a URL and a destination, or neither, or a server that is not allowed. */
export async function checkTarget(guard: AddressGuard, { url, destination }: TargetChanges, before?: Receiver) {
  if (url != null && destination) throw invalid('destination', 'cannot be given together with url');
  const keepsItsOwn = before && (before.destination ? destination : url) === undefined;
  if (url == null && !destination && !keepsItsOwn) throw invalid('url', 'is required, unless a destination is given');
  if (!destination) return;
  const refusals = await Promise.all(newServersOf(destination, before?.destination).map(guard.serverRefusalOf));
  const refusal = refusals.find(Boolean);
  if (refusal) throw new Problem('url_not_allowed', `destination: ${refusal}`, 'destination');
}

/** A mask keeps the stored secret, but a secret that was given for one server is never sent to another. */
function changedDestination(before: DestinationConfig | undefined, given: DestinationConfig): DestinationConfig {
  const isSameKind = before?.type === given.type;
  const hasMoved = isSameKind && newServersOf(given, before).length > 0;
  return withMasksFilled(kindOf(given).schema, given, isSameKind && !hasMoved ? before : undefined, (field) => {
    const why = hasMoved
      ? 'is not carried to another server: give it again'
      : `has no value yet for ${MASK} to stand for`;
    throw invalid(`destination.${field}`, why);
  });
}

export function withChangedTarget(before: Receiver, { url, destination: given }: TargetChanges): Receiver {
  if (given) {
    const destination = changedDestination(before.destination, given);
    const { address, isPulled } = kindOf(destination);
    const { pull = { tokenHash: null }, ...receiver } = withUrl(before, address(destination));
    return { ...receiver, destination, ...(isPulled && { pull }) };
  }
  // Svix's API shows a destination's address as the URL, and its clients send back what they read.
  if (url == null || url === before.url) return before;
  const { destination: _replaced, pull: _pull, ...receiver } = withUrl(before, url);
  return receiver;
}
