// The requests that Hookline itself makes, for the API's description.
import type { RouteConfig } from '@asteasolutions/zod-to-openapi';
import { z } from 'zod';
import { CALL_ERROR_CLASSES } from '../../core/domain/delivery/outcome';
import { DISABLED_REASONS } from '../../core/domain/endpoint/health';
import { headersOf, WIRE_NAMES } from '../../core/domain/signing/wire';
import { timestamp } from './fields';

/** Those of the named wires. A request has only the headers of its policy's wire. */
const headers = z.object(
  Object.fromEntries(
    WIRE_NAMES.flatMap((wire) =>
      headersOf(wire).map(([name, template]) => [
        name,
        z
          .string()
          .optional()
          .meta({ description: `On the \`${wire}\` wire: \`${template}\`.` }),
      ]),
    ),
  ),
);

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
  ownEvent('hookline.endpoint.down', "an endpoint's circuit has opened", {
    failing_since: timestamp,
    cause: z.string(),
  }),
  ownEvent('hookline.endpoint.up', "an endpoint's circuit has closed", {
    failing_since: timestamp,
    held: z.int().meta({ description: 'The retries that were held, and now go out.' }),
  }),
  ownEvent('hookline.delivery.exhausted', 'a delivery ran out of retries', {
    delivery_id: z.string(),
    event_id: z.string(),
    event_type: z.string(),
    status: z.enum(['dead', 'exhausted']),
    attempt_count: z.int(),
    error_class: z.enum(CALL_ERROR_CLASSES),
  }),
  ownEvent('hookline.recovery.completed', 'a recovery has queued its last event', {
    recovery_id: z.string(),
    tenant_id: z.string().nullable(),
    endpoint_id: z.string().nullable(),
    total: z.int(),
    replayed: z.int(),
  }),
];
