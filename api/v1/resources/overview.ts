import { z } from 'zod';
import { ACTOR_TYPES, ROLES } from '../../../core/domain/actor';
import { DEFAULT_TENANT, isStaff } from '../../../core/domain/principal';
import { type DowntimePeriod, TROUBLE_CAUSES } from '../../../core/domain/downtime';
import { formatTime } from '../../../core/domain/time';
import { isTimeZone } from '../../../core/domain/time-zone';
import { endpointFor } from '../../../core/operations/accounts/access';
import { RANGES, readStats } from '../../../core/operations/stats';
import { readOwnHealth } from '../../../core/operations/upkeep/own-health';
import { findTenant } from '../../../core/store/queries/accounts/tenants';
import { METRICS_MEDIA_TYPE, METRICS_ROLES, processMetricsText } from '../../http/process-metrics';
import { Prepared } from '../../http/response';
import { soughtId, timestamp } from '../fields';
import { ADMIN_OR_TENANT, route } from '../../http/route';
import { backlogSchema } from './endpoint-view';

const callerSchema = z
  .object({
    type: z.enum(ACTOR_TYPES),
    name: z.string().nullable().meta({ description: "The key's name, or the person's." }),
    role: z.enum(ROLES),
    key_id: z.string().nullable(),
    tenant_id: z.string().nullable(),
    scopes: z.array(z.string()),
    portal: z.boolean(),
    read_only: z.boolean(),
    expires_at: timestamp.nullable(),
    default_policy: z.string(),
    temporal_ui_url: z
      .string()
      .nullable()
      .meta({ description: 'For an admin or a viewer. Append `/workflows/<workflow_id>`.' }),
  })
  .meta({ id: 'Caller' });

const figures = z.object({
  delivered: z.int(),
  retried: z.int().meta({ description: 'Attempts after which the delivery was still pending.' }),
  failed: z.int().meta({ description: 'Deliveries that ended failed, dead or exhausted.' }),
  p50_ms: z.int().nullable().meta({ description: "Of the attempts' durations, to within 10%." }),
  p95_ms: z.int().nullable(),
});

const troubleSchema = z.object({ cause: z.enum(TROUBLE_CAUSES), message: z.string(), since: timestamp });
const troubleView = ({ cause, message, from }: DowntimePeriod) => ({ cause, message, since: formatTime(from) });

const statsSchema = z
  .object({
    bucket_seconds: z.int(),
    series: z.array(figures.extend({ at: timestamp })),
    totals: figures,
    backlog: backlogSchema.extend({
      oldest_queued_at: timestamp.nullable().meta({ description: 'Among the active endpoints.' }),
    }),
    endpoints: z.object({
      active: z.int(),
      paused: z.int(),
      disabled: z.int(),
      failing: z.int(),
      open_circuits: z.int(),
    }),
    open_alerts: z.int(),
    own_trouble: troubleSchema
      .nullable()
      .meta({ description: 'What keeps Hookline from sending now. Always null for a tenant.' }),
    last_own_trouble: troubleSchema
      .extend({ until: timestamp })
      .nullable()
      .meta({ description: 'The latest that is over. Always null for a tenant.' }),
    temporal_backlog: z
      .object({ deliveries: z.int(), oldest_queued_at: timestamp, message: z.string() })
      .nullable()
      .meta({ description: 'Set while Temporal is what holds deliveries back. Always null for a tenant.' }),
  })
  .meta({ id: 'Stats' });

export const overviewRoutes = [
  route({
    method: 'GET',
    path: '/v1/me',
    name: 'getCaller',
    summary: 'Tell what this key is',
    roles: ADMIN_OR_TENANT,
    response: callerSchema,
    async handle({ principal }, { store, site }) {
      const tenant = await findTenant(store.db, principal.tenant_id ?? DEFAULT_TENANT);
      const ui = isStaff(principal) ? site.temporalUiUrl : null;
      const { type, name, role, key_id, tenant_id, scopes } = principal;
      return {
        type,
        name,
        role,
        key_id,
        tenant_id,
        scopes,
        portal: type === 'portal_link',
        read_only: principal.read_only || role === 'viewer',
        expires_at: formatTime(principal.expires_at),
        default_policy: tenant?.default_policy ?? site.defaultPolicy,
        temporal_ui_url: ui && `${ui}/namespaces/${encodeURIComponent(site.namespace)}`,
      };
    },
  }),
  route({
    method: 'GET',
    path: '/v1/stats',
    name: 'getStats',
    summary: 'Get counts over time, and how things stand',
    roles: ADMIN_OR_TENANT,
    byTenant: true,
    query: z.strictObject({
      range: z
        .enum(Object.keys(RANGES) as (keyof typeof RANGES)[])
        .optional()
        .meta({ description: '24h unless given.' }),
      time_zone: z
        .string()
        .max(64)
        .refine(isTimeZone, 'must be a time zone such as Europe/Paris')
        .optional()
        .meta({ description: 'The zone whose days and hours the buckets follow; UTC unless given.' }),
      endpoint_id: soughtId.optional(),
    }),
    response: statsSchema,
    async handle({ principal, query: { range = '24h', time_zone = 'UTC', endpoint_id } }, { store }) {
      if (endpoint_id) await endpointFor(store, principal, endpoint_id);
      const { series, backlog, ...rest } = await readStats(
        store,
        { tenant_id: principal.tenant_id, endpoint_id },
        range,
        time_zone,
      );
      const {
        trouble = null,
        lastTrouble = null,
        temporalBacklog = null,
      } = isStaff(principal) ? await readOwnHealth(store) : {};
      return {
        ...rest,
        own_trouble: trouble && troubleView(trouble),
        last_own_trouble: lastTrouble && { ...troubleView(lastTrouble), until: formatTime(lastTrouble.to) },
        temporal_backlog: temporalBacklog && {
          ...temporalBacklog,
          oldest_queued_at: formatTime(temporalBacklog.oldest_queued_at),
        },
        series: series.map((bucket) => ({ ...bucket, at: formatTime(bucket.at) })),
        backlog: { ...backlog, oldest_queued_at: formatTime(backlog.oldest_queued_at) },
      };
    },
  }),
  route({
    method: 'GET',
    path: '/metrics',
    name: 'getMetrics',
    summary: 'Get metrics for Prometheus',
    roles: METRICS_ROLES,
    otherResponses: {
      200: { description: 'The text exposition format.', mediaType: 'text/plain', schema: z.string() },
    },
    async handle(_request, { store }) {
      const { metricsText } = require('../metrics') as typeof import('../metrics');
      const texts = await Promise.all([metricsText(store), processMetricsText()]);
      return new Prepared(texts.join('\n'), { mediaType: METRICS_MEDIA_TYPE });
    },
  }),
];
