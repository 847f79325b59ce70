import type { Actor } from '../../domain/actor';
import { DAY } from '../../domain/duration';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { readableHeaders } from '../../domain/endpoint/readable-headers';
import { requireCoversEndpoint } from '../../domain/endpoint/rights';
import { requireRole } from '../../domain/principal';
import type { Store } from '../../store/store';
import { endpointFor } from '../accounts/access';
import { change } from '../change';
import { editEndpoint, reviseEndpoint } from './lock';
import { type Rotation, signingMethodOf, withNewSecret } from './receiver-changes';

export const DEFAULT_OVERLAP_MS = DAY;

export const newestSecretOf = ({ receiver }: Endpoint) => receiver.secrets[0]!.secret;

/** The signing secret, and the custom headers that can be read back. The reading is in the audit log first. */
export async function revealCredentials(store: Store, actor: Actor, id: string) {
  const { endpoint, policy } = await endpointFor(store, actor, id);
  requireCoversEndpoint(actor, endpoint);
  const result = {
    secret: endpoint.receiver.secrets[0]!,
    headers: readableHeaders(endpoint.receiver, policy.rules.wire),
  };
  const read = { result, target_id: id, tenant_id: endpoint.tenant_id };
  return change(store, actor, 'endpoint.secret_read', async () => read);
}

/** Every credential of the endpoint, for an admin who moves it elsewhere. The reading is in the audit log first. */
export async function revealReceiver(store: Store, actor: Actor, id: string): Promise<Endpoint['receiver']> {
  requireRole(actor, ['admin']);
  const { endpoint } = await endpointFor(store, actor, id);
  const read = { result: endpoint.receiver, target_id: id, tenant_id: endpoint.tenant_id };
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
    reviseEndpoint(work, view, {
      ...view.endpoint,
      receiver: withNewSecret(receiver, rotation, work.now),
      updated_at: work.now,
    });
  });
  return newestSecretOf(endpoint);
}
