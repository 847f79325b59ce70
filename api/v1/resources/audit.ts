import { z } from 'zod';
import { type Action, ACTION_ROLES } from '../../../core/domain/actions';
import { type Actor, ACTOR_TYPES } from '../../../core/domain/actor';
import { time } from '../../../core/domain/input';
import { isStaff } from '../../../core/domain/principal';
import { formatTime } from '../../../core/domain/time';
import { readAuditLog } from '../../../core/operations/accounts/audit-log';
import type { AuditEntry } from '../../../core/store/queries/accounts/audit';
import { ADMIN_OR_TENANT, route } from '../../http/route';
import { soughtId, timestamp } from '../fields';
import { listed, listOf, pageQuery, pageRequest } from '../paging';
import { parseExactJson } from '../../../core/domain/json/exact-json';

const action = z.enum(Object.keys(ACTION_ROLES) as Action[]);
const values = z.record(z.string(), z.unknown()).nullable();

const entrySchema = z
  .object({
    id: z.string(),
    at: timestamp,
    actor: z.object({
      type: z.enum([...ACTOR_TYPES, 'operator']).meta({
        description: "A tenant sees the operator's keys, people and signals as `operator`, with no id or name.",
      }),
      id: z.string().nullable().meta({ description: 'Of the API key, portal link or session.' }),
      name: z.string().nullable().meta({ description: 'Of the key, the person or the rule.' }),
    }),
    action,
    target_id: z.string(),
    tenant_id: z.string().nullable(),
    old: values.meta({ description: 'The fields that changed, as they were, with secrets masked.' }),
    new: values,
  })
  .meta({ id: 'AuditEntry' });

const valuesIn = (text: string | null) => parseExactJson(text ?? 'null') as z.input<typeof values>;

function entryView(reader: Actor, entry: AuditEntry): z.input<typeof entrySchema> {
  const { id, actor_type, target_id, tenant_id } = entry;
  const isNamed = isStaff(reader) || entry.actor_role === 'tenant' || actor_type === 'rule';
  return {
    id,
    at: formatTime(entry.at),
    actor: isNamed
      ? { type: actor_type, id: entry.actor_id, name: entry.actor_name }
      : { type: 'operator', id: null, name: null },
    action: entry.action,
    target_id,
    tenant_id,
    old: valuesIn(entry.old_values),
    new: valuesIn(entry.new_values),
  };
}

export const auditRoutes = [
  route({
    method: 'GET',
    path: '/v1/audit',
    name: 'listAuditEntries',
    summary: 'List who changed what, and who read a secret',
    roles: ADMIN_OR_TENANT,
    // The entries of a tenant outlive it.
    byTenant: 'unchecked',
    query: pageQuery.extend({
      target_id: soughtId.optional(),
      action: action.optional(),
      since: time.optional().meta({ description: 'On `at`, inclusive.' }),
      until: time.optional().meta({ description: 'On `at`, inclusive.' }),
    }),
    response: listOf(entrySchema),
    handle: async ({ principal, query }, { store }) =>
      listed(await readAuditLog(store, principal, query, pageRequest(query)), (entry) => entryView(principal, entry)),
  }),
];
