// Who may poll an endpoint: whoever has its poll token, and the keys that may read its signing secret.
import { randomBytes } from 'node:crypto';
import type { Actor } from '../../domain/actor';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { isPulled, POLL_TOKEN_PREFIX } from '../../domain/endpoint/pull';
import { requireCoversEndpoint } from '../../domain/endpoint/rights';
import type { Principal } from '../../domain/principal';
import { notFound, Problem } from '../../domain/problem';
import { hashKey } from '../../store/queries/accounts/api-keys';
import { readQueues } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';
import { owned } from '../accounts/access';
import { editEndpoint, reviseEndpoint } from '../endpoints/lock';

export const newPollToken = () => POLL_TOKEN_PREFIX + randomBytes(32).toString('base64url');

/** Only the token's hash is stored. */
export function withPollToken(endpoint: Endpoint, token: string): Endpoint {
  return { ...endpoint, receiver: { ...endpoint.receiver, pull: { tokenHash: hashKey(token) } } };
}

const notPulled = () =>
  new Problem('not_a_polling_endpoint', 'This is not a polling endpoint: its deliveries are sent.');

const wrongToken = () =>
  new Problem(
    'unauthorized',
    'This poll token does not work here: it was replaced, or its endpoint is another one or is gone.',
  );

/** Gives the new token. The old one stops working at once, also for a poll that is waiting. */
export async function rotatePollToken(store: Store, actor: Actor, id: string): Promise<string> {
  const token = newPollToken();
  await editEndpoint(store, actor, 'endpoint.poll_token_rotated', id, (work, view) => {
    if (!isPulled(view.endpoint)) throw notPulled();
    reviseEndpoint(work, view, { ...withPollToken(view.endpoint, token), updated_at: work.now });
  });
  return token;
}

/** Gives the principal of a poll token, for a poll of this endpoint and no other call. Throws a Problem if it is wrong. */
export async function signInWithPollToken(store: Store, endpointId: string, token: string): Promise<Principal> {
  const endpoint = (await readQueues(store, store.db, [endpointId])).get(endpointId)?.endpoint;
  const poll_token_hash = hashKey(token);
  if (endpoint?.receiver.pull?.tokenHash !== poll_token_hash) throw wrongToken();
  const rights = { role: 'tenant' as const, tenant_id: endpoint.tenant_id, scopes: [], read_only: false };
  return { type: 'api_key', name: null, key_id: null, expires_at: null, poll_token_hash, ...rights };
}

/** Throws a Problem unless the principal may poll the endpoint as it is now. */
export function requireMayPoll(principal: Principal, id: string, endpoint: Endpoint | undefined): void {
  if (principal.poll_token_hash) {
    if (endpoint?.receiver.pull?.tokenHash !== principal.poll_token_hash) throw wrongToken();
    return;
  }
  if (!endpoint || endpoint.status === 'deleted') throw notFound('endpoint', id);
  requireCoversEndpoint(principal, owned(principal, 'endpoint', id, endpoint));
  if (!isPulled(endpoint)) throw notPulled();
}
