import { z } from 'zod';
import type { Actor } from '../../../core/domain/actor';
import { timeOfId } from '../../../core/domain/ids';
import { isStaff } from '../../../core/domain/principal';
import { formatTime } from '../../../core/domain/time';
import { acknowledgeAlert } from '../../../core/operations/endpoints/alerts';
import { type Alert, ALERT_KINDS, listAlerts } from '../../../core/store/queries/endpoints/alerts';
import { soughtId, timestamp } from '../fields';
import { listed, listOf, pageQuery, pageRequest } from '../paging';
import { route, TENANT_ACCESS } from '../../http/route';

const alertSchema = z
  .object({
    id: z.string(),
    kind: z.enum(ALERT_KINDS),
    tenant_id: z.string(),
    endpoint_id: z.string(),
    count: z.int().meta({
      description: 'How many deliveries have run out of retries, or failed in the script, while it was open.',
    }),
    message: z.string(),
    mail: z.object({ status: z.enum(['pending', 'sent', 'not_sent']), detail: z.string().nullable() }).nullable(),
    created_at: timestamp,
    updated_at: timestamp,
    acknowledged_at: timestamp.nullable(),
  })
  .meta({ id: 'Alert' });

function alertView(actor: Actor, alert: Alert): z.input<typeof alertSchema> {
  const { id, kind, tenant_id, endpoint_id, count, message, mail_status } = alert;
  // Why a mail did not go out concerns the operator's settings and mail server.
  const detail = isStaff(actor) || mail_status === 'sent' ? alert.mail_detail : null;
  return {
    id,
    kind,
    tenant_id,
    endpoint_id,
    count,
    message,
    mail: mail_status && { status: mail_status, detail },
    created_at: formatTime(timeOfId(id)),
    updated_at: formatTime(alert.updated_at),
    acknowledged_at: formatTime(alert.acknowledged_at),
  };
}

export const alertRoutes = [
  route({
    ...TENANT_ACCESS,
    method: 'GET',
    path: '/v1/alerts',
    name: 'listAlerts',
    summary: 'List alerts',
    query: pageQuery.extend({
      status: z.enum(['open', 'acknowledged']).optional(),
      kind: z.enum(ALERT_KINDS).optional(),
      endpoint_id: soughtId.optional(),
    }),
    response: listOf(alertSchema),
    handle: async ({ principal, query }, { store }) =>
      listed(await listAlerts(store.db, { ...query, tenant_id: principal.tenant_id }, pageRequest(query)), (alert) =>
        alertView(principal, alert),
      ),
  }),
  route({
    ...TENANT_ACCESS,
    method: 'POST',
    path: '/v1/alerts/{id}/acknowledge',
    name: 'acknowledgeAlert',
    action: 'alert.acknowledged',
    summary: 'Acknowledge an alert',
    response: alertSchema,
    handle: async ({ principal, params }, { store }) =>
      alertView(principal, await acknowledgeAlert(store, principal, params.id)),
  }),
];
