import { invalid } from '../../domain/problem';
import { signsWithEd25519 } from '../../domain/signing/wire';
import type { Reader } from '../../store/database';
import { endpointsWithPolicies } from '../../store/queries/endpoints/by-policy';
import type { Catalog } from '../../store/queries/events/catalog';
import type { Store } from '../../store/store';
import { signingMethodOf } from './receiver-changes';

const MOST_NAMED = 10;

/** Throws a Problem if an edit of the policies leaves endpoints with an ed25519 key on a wire that cannot use one. */
export async function refuseStrandedKeys(
  { cipher }: Store,
  reader: Reader,
  before: Catalog['policies'],
  after: Catalog['policies'],
): Promise<void> {
  const narrowed = [...before.values()]
    .filter(({ name, rules }) => signsWithEd25519(rules.wire) && !signsWithEd25519(after.get(name)!.rules.wire))
    .map(({ name }) => name);
  if (narrowed.length === 0) return;

  const ids: string[] = [];
  for await (const { id, receiver } of endpointsWithPolicies(reader, cipher, narrowed)) {
    if (signingMethodOf(receiver) === 'ed25519') ids.push(id);
    if (ids.length > MOST_NAMED) break;
  }
  if (ids.length === 0) return;
  const named = ids.slice(0, MOST_NAMED).join(', ') + (ids.length > MOST_NAMED ? ' and more' : '');
  throw invalid(
    'wire',
    `would be for HMAC alone, but these endpoints sign with ed25519: ${named}. Give them another policy, or "signing": "hmac", first`,
  );
}
