import type { Actor } from '../../domain/actor';
import { DAY } from '../../domain/duration';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { requireCoversEndpoint } from '../../domain/endpoint/rights';
import type { Store } from '../../store/store';
import { endpointFor } from '../accounts/access';
import { change } from '../change';
import { editEndpoint, reviseEndpoint } from './lock';
import { type Rotation, signingMethodOf, withNewSecret } from './receiver-changes';

export const DEFAULT_OVERLAP_MS = DAY;

export const newestSecretOf = ({ receiver }: Endpoint) => receiver.secrets[0]!.secret;

/** The reading is in the audit log before the secret is given. */
export async function revealSecret(store: Store, actor: Actor, id: string): Promise<string> {
  const { endpoint } = await endpointFor(store, actor, id);
  requireCoversEndpoint(actor, endpoint);
  const read = { result: newestSecretOf(endpoint), target_id: id, tenant_id: endpoint.tenant_id };
  return change(store, actor, 'endpoint.secret_read', async () => read);
}

/** Gives the new secret. The older ones also sign for `overlapMs`. */
export async function rotateSecret(
  store: Store,
  actor: Actor,
  id: string,
  { secret, overlapMs = DEFAULT_OVERLAP_MS }: { secret?: Rotation['secret']; overlapMs?: number },
): Promise<string> {
  const { endpoint } = await editEndpoint(store, actor, 'endpoint.secret_rotated', id, (work, view) => {
    const { receiver } = view.endpoint;
    const rotation = { secret, method: signingMethodOf(receiver), wire: view.policy.rules.wire, overlapMs };
    reviseEndpoint(work, view, { ...view.endpoint, receiver: withNewSecret(receiver, rotation, work.now) });
  });
  return newestSecretOf(endpoint);
}
