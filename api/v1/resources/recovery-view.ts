import { z } from 'zod';
import { timeOfId } from '../../../core/domain/ids';
import {
  OBSTACLES,
  pendingOf,
  type Recovery,
  RECOVERY_STATUSES,
  SELECTIONS,
} from '../../../core/domain/recovery/recovery';
import { summarize } from '../../../core/domain/recovery/summary';
import { formatTime } from '../../../core/domain/time';
import { workflowIdOf } from '../../../core/domain/workflow-id';
import type { RecoveryCount } from '../../../core/operations/recovery/count';
import { timestamp } from '../fields';

const figure = (description: string) => z.int().meta({ description });

export const recoverySchema = z
  .object({
    id: z.string(),
    tenant_id: z.string().nullable().meta({ description: 'Null when it spans all tenants.' }),
    endpoint_id: z.string().nullable().meta({ description: 'Null unless it is for one endpoint.' }),
    status: z
      .enum(RECOVERY_STATUSES)
      .meta({ description: '`completed` once everything is queued. The outcomes are final when `pending` is 0 too.' }),
    waiting_for: z.enum(OBSTACLES).nullable().meta({ description: 'Why it cannot send more yet.' }),
    summary: z.string().meta({ description: 'What it has sent and what came of it, in words.' }),
    select: z.enum(SELECTIONS),
    since: timestamp,
    until: timestamp,
    event_types: z.array(z.string()).nullable(),
    tag: z.string().nullable(),
    include_pending: z.boolean(),
    resume: z.boolean(),
    total: figure('The events to send, as counted at the start.'),
    replayed: figure('The events that it has queued.'),
    retried: figure('The pending deliveries that it has brought forward.'),
    arrived: figure('Of `replayed` and `retried`, those that have arrived.'),
    failed: figure('Those that ended failed, dead or exhausted.'),
    cancelled: figure('Those that were cancelled.'),
    pending: figure('Those that have not ended.'),
    retrying: figure('Of `pending`, those that wait for another attempt.'),
    untracked: figure('Those that a release before 0.2.0 queued. Only the delivery log has their outcomes.'),
    resumed_endpoints: z.int(),
    skipped_endpoints: figure('The endpoints that were left out, or left unfinished, for not being active.'),
    workflow_id: z.string(),
    created_at: timestamp,
    ended_at: timestamp.nullable().meta({ description: 'When it stopped running.' }),
  })
  .meta({ id: 'Recovery' });

export const countSchema = z
  .object({
    total: figure('The events that it would send.'),
    pending: figure('The deliveries that wait to retry, which `include_pending` would bring forward.'),
    queued: figure('The other pending deliveries. They go out by themselves while their endpoint is active.'),
    oldest_at: timestamp.nullable().meta({ description: 'When the oldest of `total` and `pending` was made.' }),
    endpoints: figure('The endpoints to which `total` would go.'),
    ordered_endpoints: figure('Those of them that are `ordered`. What a recovery sends keeps no order.'),
    resumed_endpoints: figure('The endpoints that `resume` would resume.'),
    skipped_endpoints: figure('The endpoints that would be left out for not being active.'),
  })
  .meta({ id: 'RecoveryCount' });

export function recoveryView(recovery: Recovery): z.input<typeof recoverySchema> {
  // Parsing leaves out the columns that are the recovery's own business.
  return recoverySchema.parse({
    ...recovery,
    summary: summarize(recovery),
    since: formatTime(recovery.since),
    until: formatTime(recovery.through),
    pending: pendingOf(recovery),
    workflow_id: workflowIdOf('recovery', recovery.id),
    created_at: formatTime(timeOfId(recovery.id)),
    ended_at: formatTime(recovery.ended_at),
  });
}

export function countView(count: RecoveryCount): z.input<typeof countSchema> {
  return { ...count, oldest_at: formatTime(count.oldest_at) };
}
