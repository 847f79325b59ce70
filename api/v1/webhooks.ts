// The requests that Hookline itself makes, for the API's description.
import type { RouteConfig } from '@asteasolutions/zod-to-openapi';
import { z } from 'zod';
import { CALL_ERROR_CLASSES } from '../../core/domain/delivery/outcome';
import { DISABLED_REASONS } from '../../core/domain/endpoint/health';
import { timestamp } from './fields';

const header = (description: string) => z.string().optional().meta({ description });

const headers = z.object({
  'webhook-id': header("`standard` wire: the event's id, the same on every attempt and replay."),
  'webhook-timestamp': header('`standard` wire: Unix seconds.'),
  'webhook-signature': header('`standard` wire: Standard Webhooks `v1`, or `v1a` for ed25519.'),
  'Omi-Event-Id': header("`omi` wire: the event's id."),
  'Omi-Signature-Timestamp': header('`omi` wire: Unix seconds.'),
  'Omi-Signature': header('`omi` wire: the hex HMAC-SHA256 of `<timestamp>.<body>`.'),
  'Omi-Retry-Count': header('`omi` wire, on retries: 1 for the first.'),
  'Omi-Retry-Reason': header('`omi` wire: `timeout`, `connect_failed`, `http_<status>` or `manual_replay`.'),
  'OH-Event-Id': header("`officehero` wire: the event's id, which is also sent as `Idempotency-Key`."),
  'OH-Event-Attempt': header('`officehero` wire: counts from 1.'),
  'OH-Signature': header('`officehero` wire: `t=<seconds>,v1=<hex>`.'),
});

function webhook(name: string, summary: string, type: z.ZodType, data: z.ZodType): RouteConfig {
  const schema = z.object({ id: z.string(), type, occurred_at: timestamp, data });
  return {
    method: 'post',
    path: name,
    summary,
    security: [],
    request: { headers, body: { required: true, content: { 'application/json': { schema } } } },
    responses: {
      '2XX': { description: 'Delivered.' },
      default: { description: "Retried, as the endpoint's policy says." },
    },
  };
}

const ownEvent = (type: string, summary: string, data: z.ZodRawShape) =>
  webhook(
    type,
    `For the tenant operator: ${summary}`,
    z.literal(type),
    z.object({ tenant_id: z.string(), endpoint_id: z.string(), ...data }),
  );

export const webhooks = [
  webhook(
    'event',
    'An event that was published',
    z.string(),
    z.unknown().meta({ description: "The publisher's own bytes." }),
  ),
  ownEvent('hookline.endpoint.disabled', 'an endpoint was disabled', { disabled_reason: z.enum(DISABLED_REASONS) }),
  ownEvent('hookline.delivery.exhausted', 'a delivery ran out of retries', {
    delivery_id: z.string(),
    event_id: z.string(),
    event_type: z.string(),
    status: z.enum(['dead', 'exhausted']),
    attempt_count: z.int(),
    error_class: z.enum(CALL_ERROR_CLASSES),
  }),
  ownEvent('hookline.recovery.completed', 'a recovery has replayed its last event', {
    recovery_id: z.string(),
    total: z.int(),
    replayed: z.int(),
  }),
];
