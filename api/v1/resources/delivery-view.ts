import { z } from 'zod';
import { ERROR_CLASSES } from '../../../core/domain/delivery/outcome';
import type { Receiver } from '../../../core/domain/endpoint/receiver';
import { activeScriptOf, SCRIPT_METHODS } from '../../../core/domain/transform/transform';
import { urlOfVersion } from '../../../core/domain/endpoint/url-history';
import { MASK, maskPassword } from '../../../core/domain/endpoint/url-masks';
import { mayReadSecretsOf } from '../../../core/domain/endpoint/rights';
import type { Principal } from '../../../core/domain/principal';
import { type Delivery, DELIVERY_STATUSES } from '../../../core/domain/delivery/delivery';
import { bodyOf } from '../../../core/domain/event/event';
import { timeOfId } from '../../../core/domain/ids';
import { WAIT_REASONS } from '../../../core/domain/endpoint/queue';
import type { Rules } from '../../../core/domain/policy/policy';
import { scheduleOf } from '../../../core/domain/policy/schedule';
import { notFound } from '../../../core/domain/problem';
import { formatTime } from '../../../core/domain/time';
import type { DeliveryFacts } from '../../../core/domain/verdict/facts';
import { verdictOf } from '../../../core/domain/verdict/verdict';
import { workflowIdOf } from '../../../core/domain/workflow-id';
import { withheldFrom } from '../../../core/operations/accounts/access';
import { readDeliveryFacts } from '../../../core/operations/delivery/delivery-facts';
import { unsealed } from '../../../core/operations/transformations/script-log';
import { type Attempt, attemptsWithBodies } from '../../../core/store/queries/deliveries/attempts';
import { findDelivery } from '../../../core/store/queries/deliveries/deliveries';
import { findEvent } from '../../../core/store/queries/events/events';
import type { Store } from '../../../core/store/store';
import { timestamp } from '../fields';
import { verdictSchema, verdictView } from './verdict-view';

const outcome = {
  response_status: z.int().nullable(),
  error_class: z.enum(ERROR_CLASSES).nullable(),
  error_message: z.string().nullable().meta({ description: 'The cause, in words.' }),
};

export const attemptSchema = z
  .object({
    number: z.int(),
    probe: z.boolean().meta({ description: "The call probed the endpoint's open circuit, and used no attempt." }),
    started_at: timestamp,
    duration_ms: z.int(),
    ...outcome,
    method: z
      .enum(SCRIPT_METHODS)
      .meta({ description: 'POST unless a script chose another. It means nothing for a destination.' }),
    url: z.string().meta({ description: "Masked as the endpoint's is, and always once the endpoint is deleted." }),
    destination_type: z.string().nullable().meta({
      description: 'Null for an HTTP call. Otherwise `url` is the address of a destination, and there is no response.',
    }),
    remote_ip: z.string().nullable(),
    request_headers: z.record(z.string(), z.string()).meta({ description: 'With credentials masked.' }),
    request_body: z.string().optional().meta({
      description:
        "Only in a single delivery's attempts, and only if an edit of the script made the next one's differ.",
    }),
    response_headers: z.record(z.string(), z.string()).nullable(),
    response_body: z.string().nullable().meta({ description: 'The first 4 KiB.' }),
  })
  .meta({ id: 'Attempt' });

export const deliverySchema = z
  .object({
    id: z.string(),
    tenant_id: z.string(),
    event_id: z.string(),
    event_type: z.string(),
    endpoint_id: z.string(),
    status: z.enum(DELIVERY_STATUSES),
    attempt_count: z.int(),
    duration_ms: z.int().nullable(),
    ...outcome,
    next_attempt_at: timestamp.nullable(),
    waiting_for: z.enum(WAIT_REASONS).nullable(),
    replay_of: z.string().nullable(),
    recovered_by: z.string().nullable().meta({ description: 'A later replay of its event that has arrived.' }),
    recovery_id: z.string().nullable().meta({ description: 'The recovery that made it.' }),
    workflow_id: z.string().nullable(),
    has_workflow: z.boolean().meta({ description: 'Whether that workflow has been started.' }),
    created_at: timestamp,
    ended_at: timestamp.nullable(),
    verdict: verdictSchema,
  })
  .meta({ id: 'Delivery' });

export const deliveryDetailSchema = deliverySchema
  .extend({
    attempts: z.array(attemptSchema).meta({ description: 'Oldest first.' }),
    upcoming: z.array(z.object({ number: z.int(), at: timestamp })).meta({
      description: 'If each fails at once, before jitter; 500 at most. Empty while it is held or cannot be sent.',
    }),
    request_body: z.string().nullable().meta({
      description: "Exactly as last sent. Null once erased, if withheld, and until the endpoint's script has made one.",
    }),
    transformed: z.boolean().meta({ description: "The body is for the endpoint's script to make, or was made by it." }),
  })
  .meta({ id: 'DeliveryDetail' });

/**
 * With `receiver`, it shows the whole URL if that is still kept, and the headers that a script set. Give it only for a
 * caller who may read secrets.
 */
export function attemptView<Given extends Attempt>(given: Given, receiver: Receiver | null) {
  const { url_version, script, scripted_body: _body, ...attempt } = given;
  const scripted = receiver && script && unsealed(receiver, script);
  const url = scripted?.url ?? (receiver && urlOfVersion(receiver, url_version));
  const request_headers: Record<string, string> = { ...attempt.request_headers };
  for (const [name, value] of Object.entries(scripted?.headers ?? {})) {
    if (request_headers[name.toLowerCase()] === MASK) request_headers[name.toLowerCase()] = value;
  }
  return {
    ...attempt,
    method: script?.method ?? 'POST',
    request_headers,
    url: url ? maskPassword(url) : attempt.url,
    probe: attempt.probe ?? false,
    destination_type: attempt.destination_type ?? null,
    started_at: formatTime(attempt.started_at),
  };
}

/** A delivery's attempts, as this caller may see them. */
export function attemptsView(
  principal: Principal,
  { endpoint }: DeliveryFacts,
  attempts: Attempt[],
  isWithheld: boolean,
) {
  const receiver = endpoint.status !== 'deleted' && mayReadSecretsOf(principal, endpoint) ? endpoint.receiver : null;
  if (!isWithheld) return attempts.map((attempt) => attemptView(attempt, receiver));
  // A receiver's response may repeat what it was sent, and a script may put the data in the URL or a header.
  const noResponse = { response_headers: null, response_body: null };
  return attempts.map((attempt) => attemptView({ ...attempt, ...noResponse }, attempt.script ? null : receiver));
}

export function deliveryView(facts: DeliveryFacts): z.input<typeof deliverySchema> {
  const row = facts.delivery;
  // Its workflow may be yet to start, but the id is known unless a direct attempt may make one needless.
  const getsWorkflow = row.status === 'pending' && facts.endpointRules.first_attempt === 'workflow';
  return {
    id: row.id,
    tenant_id: row.tenant_id,
    event_id: row.event_id,
    event_type: row.event_type,
    endpoint_id: row.endpoint_id,
    status: row.status,
    attempt_count: row.attempt_count,
    response_status: row.response_status,
    duration_ms: row.duration_ms,
    error_class: row.error_class,
    error_message: row.error_message,
    next_attempt_at: formatTime(row.next_attempt_at),
    waiting_for: facts.waitingFor,
    replay_of: row.replay_of,
    recovered_by: row.status === 'delivered' ? null : row.recovered_by,
    recovery_id: row.recovery_id,
    workflow_id: row.has_workflow || getsWorkflow ? workflowIdOf('delivery', row.id) : null,
    has_workflow: row.has_workflow === 1,
    created_at: formatTime(timeOfId(row.id)),
    ended_at: formatTime(row.ended_at),
    verdict: verdictView(verdictOf(facts)),
  };
}

async function factsOf(store: Store, row: Delivery): Promise<DeliveryFacts> {
  const [facts] = await readDeliveryFacts(store, [row]);
  if (!facts) throw notFound('delivery', row.id);
  return facts;
}

export const showDelivery = async (store: Store, row: Delivery) => deliveryView(await factsOf(store, row));

function upcomingOf({ attempt_count, first_attempt_at, next_attempt_at }: Delivery, rules: Rules) {
  if (next_attempt_at === null) return [];
  const firstAt = first_attempt_at ?? next_attempt_at;
  const schedule = scheduleOf(rules, { number: attempt_count + 1, after_ms: next_attempt_at - firstAt });
  return schedule.map(({ number, after_ms }) => ({ number, at: formatTime(firstAt + after_ms) }));
}

function isTransformed({ delivery, endpoint }: DeliveryFacts, last: Attempt | undefined): boolean {
  if (last) return !!last.script;
  const { error_class, status } = delivery;
  if (error_class === 'transform' || error_class === 'skipped') return true;
  return status === 'pending' && activeScriptOf(endpoint.receiver) !== null;
}

export async function deliveryDetail(
  store: Store,
  principal: Principal,
  seen: Delivery,
): Promise<z.input<typeof deliveryDetailSchema>> {
  const [attempts, event, facts] = await Promise.all([
    attemptsWithBodies(store.db, seen.id),
    findEvent(store.db, seen.tenant_id, seen.event_seq),
    factsOf(store, seen),
  ]);
  // An attempt that was recorded between the two reads must not show on one of them alone.
  const row = (seen.stage && (await findDelivery(store.db, seen.id))) || seen;
  if (row.claim_count !== seen.claim_count || row.stage !== seen.stage) return deliveryDetail(store, principal, row);

  const view = deliveryView(facts);
  const isWithheld = event && (await withheldFrom(store, principal, [event]))(event);
  const plainBody = event?.data && !isWithheld ? bodyOf(event, event.data, row.envelope === 1) : null;
  const bodies = attempts.map(({ script, scripted_body }) =>
    script && plainBody !== null ? scripted_body : plainBody,
  );
  const transformed = isTransformed(facts, attempts.at(-1));
  return {
    ...view,
    attempts: attemptsView(principal, facts, attempts, !!isWithheld).map((attempt, at) =>
      at < attempts.length - 1 && bodies[at] !== bodies[at + 1] ? { ...attempt, request_body: bodies[at]! } : attempt,
    ),
    upcoming: view.verdict.next.attempts_left === null ? [] : upcomingOf(seen, facts.rules),
    request_body: transformed ? (bodies.at(-1) ?? null) : plainBody,
    transformed,
  };
}
