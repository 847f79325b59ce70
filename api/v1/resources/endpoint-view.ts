import { z } from 'zod';
import {
  chosenSettings,
  ENDPOINT_STATUSES,
  type EndpointStatus,
  keyStatusOf,
} from '../../../core/domain/endpoint/endpoint';
import { DISABLED_REASONS, disabledCauseOf, recentGone } from '../../../core/domain/endpoint/health';
import { timeOfId } from '../../../core/domain/ids';
import { pendingIn } from '../../../core/domain/endpoint/queue';
import { disableRulesSchema } from '../../../core/domain/policy/definition';
import { SIGNING_METHODS } from '../../../core/domain/endpoint/receiver';
import { wireSchema } from '../../../core/domain/signing/wire-schema';
import { formatTime } from '../../../core/domain/time';
import { workflowIdOf } from '../../../core/domain/workflow-id';
import { signingMethodOf } from '../../../core/operations/endpoints/receiver-changes';
import { MASK, maskPassword, maskUrl } from '../../../core/domain/endpoint/url-masks';
import { addressShownTo, mayReadSecretsOf } from '../../../core/domain/endpoint/rights';
import { shownTransform } from '../../../core/domain/transform/transform-fields';
import type { Principal } from '../../../core/domain/principal';
import { destinationSchema, maskedDestination } from '../../../core/destinations/kinds';
import { publicKeyOf } from '../../../core/destinations/signing/secrets';
import type { QueueView } from '../../../core/store/queries/endpoints/queues';
import { timestamp } from '../fields';

export const backlogSchema = z.object({ pending: z.int(), queued: z.int(), in_flight: z.int() });

export const endpointSchema = z
  .object({
    id: z.string(),
    tenant_id: z.string(),
    uid: z.string().nullable(),
    url: z.string().nullable().meta({
      description:
        'Null if it has a `destination`. Any password is masked. For a caller who may not read the signing secret, the path and query are masked too.',
    }),
    destination: destinationSchema.nullable(),
    address: z
      .string()
      .meta({ description: 'Where its messages go, for showing: `url`, or the address of `destination`.' }),
    description: z.string(),
    metadata: z.record(z.string(), z.unknown()),
    status: z.enum(ENDPOINT_STATUSES),
    disabled_reason: z.enum(DISABLED_REASONS).nullable(),
    disabled_cause: z.string().nullable().meta({ description: 'Why it was disabled, in words.' }),
    locked: z.boolean().meta({ description: 'An admin disabled it, so only an admin can resume it.' }),
    status_changed_at: timestamp,
    consecutive_failures: z.int(),
    health: z.object({ failing_since: timestamp.nullable(), recent_gone: z.int() }),
    circuit: z.object({
      state: z.enum(['closed', 'open']),
      since: timestamp.nullable().meta({ description: 'When it opened or closed; null if it has never been open.' }),
      next_probe_at: timestamp.nullable().meta({ description: 'Null unless it is open and holds a retry.' }),
      cause: z.string().nullable().meta({ description: 'While it is open, the latest failure in words.' }),
    }),
    throttled_until: timestamp.nullable().meta({ description: 'After a 429, no call is made before this time.' }),
    disable_rules: disableRulesSchema,
    backlog: backlogSchema,
    policy: z.string(),
    wire: wireSchema,
    event_types: z.array(z.string()).nullable(),
    tags: z.array(z.string()).nullable(),
    filter: z.record(z.string(), z.unknown()).nullable(),
    transform: z.string().nullable().meta({ description: '`***` for a caller who may not read the signing secret.' }),
    transform_enabled: z.boolean(),
    transform_variables: z
      .record(z.string(), z.string())
      .meta({ description: 'Their values are masked as `transform` is.' }),
    pii_enabled: z.boolean(),
    owner_key_id: z.string().nullable(),
    owner_key_status: z.enum(['active', 'expired', 'revoked']).nullable().meta({
      description: 'Unless it is `active` or null, every delivery fails, until `owner_key_id` is changed.',
    }),
    max_in_flight: z.int(),
    rate_limit: z.object({ count: z.int(), per: z.string() }).nullable(),
    ordered: z.boolean(),
    headers: z.record(z.string(), z.string()).meta({ description: 'The names, with their values masked.' }),
    signing: z.enum(SIGNING_METHODS),
    public_key: z.string().nullable(),
    previous_secret_expires_at: timestamp
      .nullable()
      .meta({ description: 'When the overlap after a rotation ends; null if none is running.' }),
    oauth2: z
      .object({
        token_url: z.string(),
        client_id: z.string(),
        scope: z.string().nullable(),
        extra_params: z.record(z.string(), z.string()).nullable(),
      })
      .nullable(),
    tls: z.object({ ca: z.string().nullable(), cert: z.string().nullable(), has_key: z.boolean() }).nullable(),
    workflow_id: z.string(),
    created_at: timestamp,
  })
  .meta({ id: 'Endpoint' });

const maskValues = (values: Record<string, string>) =>
  Object.fromEntries(Object.keys(values).map((name) => [name, MASK]));

/** Holds no credential but for those in URLs and the token request, which only a reader of secrets is shown. */
export function endpointView(
  { endpoint, queue, policy }: QueueView,
  principal: Principal,
): z.input<typeof endpointSchema> {
  const { id, receiver } = endpoint;
  const { destination, oauth2, tls } = receiver;
  const { tally, circuit, hold } = queue;
  const seesSecrets = mayReadSecretsOf(principal, endpoint);
  const shownUrl = seesSecrets ? maskPassword : maskUrl;
  const address = addressShownTo(principal, endpoint);
  const overlapEndsAt = Math.max(...receiver.secrets.map(({ expiresAt }) => expiresAt ?? 0));
  return {
    id,
    tenant_id: endpoint.tenant_id,
    url: destination ? null : address,
    destination: destination ? (maskedDestination(destination) as z.input<typeof destinationSchema>) : null,
    address,
    status: endpoint.status as EndpointStatus,
    disabled_reason: endpoint.disabled_reason,
    disabled_cause: endpoint.disabled_reason && disabledCauseOf(endpoint.disabled_reason, tally),
    locked: endpoint.locked,
    status_changed_at: formatTime(endpoint.status_changed_at),
    consecutive_failures: tally.consecutive_failures,
    health: {
      failing_since: formatTime(tally.failing_since),
      recent_gone: recentGone(tally, policy.rules.disable, Date.now()).length,
    },
    circuit: {
      state: circuit ? 'open' : 'closed',
      since: formatTime(circuit?.since ?? queue.closed_at),
      next_probe_at: circuit && queue.held > 0 ? formatTime(circuit.next_probe_at) : null,
      cause: circuit?.cause ?? null,
    },
    throttled_until: hold?.reason === 'retry_after' && hold.until > Date.now() ? formatTime(hold.until) : null,
    disable_rules: policy.policy.disable,
    backlog: {
      pending: pendingIn(queue),
      queued: queue.queued + queue.blocked + queue.starting,
      in_flight: queue.sending,
    },
    policy: endpoint.policy,
    wire: policy.rules.wire,
    ...chosenSettings(endpoint.settings),
    uid: endpoint.settings.uid ?? null,
    owner_key_id: endpoint.owner_key_id,
    owner_key_status: endpoint.owner && keyStatusOf(endpoint.owner, Date.now()),
    headers: maskValues(receiver.headers),
    ...shownTransform(receiver, seesSecrets),
    signing: signingMethodOf(receiver),
    public_key: publicKeyOf(receiver.secrets[0]!.secret),
    previous_secret_expires_at: overlapEndsAt > Date.now() ? formatTime(overlapEndsAt) : null,
    oauth2: oauth2 && {
      token_url: shownUrl(oauth2.token_url),
      client_id: oauth2.client_id,
      scope: oauth2.scope ?? null,
      extra_params: oauth2.extra_params ? (seesSecrets ? oauth2.extra_params : maskValues(oauth2.extra_params)) : null,
    },
    tls: tls && { ca: tls.ca ?? null, cert: tls.cert ?? null, has_key: tls.key !== undefined },
    workflow_id: workflowIdOf('endpoint', id),
    created_at: formatTime(timeOfId(endpoint.serial_id ?? id)),
  };
}
