import type { Endpoint } from '../../../domain/endpoint/endpoint';
import { newId } from '../../../domain/ids';
import { first, type Reader, type Transaction } from '../../database';
import { byId, limitOf, olderThanCursor, type Page, pageOf, type PageRequest } from '../page';
import { allOf, equals, sql } from '../../sql';

export const ALERT_KINDS = ['delivery_exhausted', 'endpoint_disabled', 'owner_key_ended', 'transform_failed'] as const;

export interface MailState {
  /** Null for a kind of alert that is not mailed. */
  mail_status: 'pending' | 'sent' | 'not_sent' | null;
  mail_detail: string | null;
  mail_due_at: number | null;
  mailed_at?: number | null;
}

export interface Alert extends MailState {
  id: string;
  kind: (typeof ALERT_KINDS)[number];
  tenant_id: string;
  endpoint_id: string;
  count: number;
  message: string;
  updated_at: number;
  acknowledged_at: number | null;
}

/** Adds to the endpoint's open alert, if it has one. */
export function raiseExhausted(tx: Transaction, { id, tenant_id }: Endpoint, count: number, now: number): void {
  const message = 'Deliveries to this endpoint have run out of retries. Fix the receiver, then replay them.';
  tx.run(sql`
    insert into alerts (id, kind, tenant_id, endpoint_id, count, message, updated_at)
    values (${newId('alr')}, 'delivery_exhausted', ${tenant_id}, ${id}, ${count}, ${message}, ${now})
    on conflict (endpoint_id) where kind = 'delivery_exhausted' and acknowledged_at is null
    do update set count = alerts.count + excluded.count, updated_at = excluded.updated_at`);
}

/** Adds to the endpoint's open alert too. It names the latest line at fault, and not the error, which may quote an event. */
export function raiseScriptFailed(
  tx: Transaction,
  { id, tenant_id }: Endpoint,
  line: number | null,
  now: number,
): void {
  const message = `The endpoint's script failed${line === null ? '' : ` at line ${line}`}, so events were not sent. Mend it, then recover what was missed.`;
  tx.run(sql`
    insert into alerts (id, kind, tenant_id, endpoint_id, count, message, updated_at)
    values (${newId('alr')}, 'transform_failed', ${tenant_id}, ${id}, 1, ${message}, ${now})
    on conflict (endpoint_id) where kind = 'transform_failed' and acknowledged_at is null
    do update set count = alerts.count + 1, message = excluded.message, updated_at = excluded.updated_at`);
}

export function raiseDisabled(tx: Transaction, { id, tenant_id }: Endpoint, message: string, now: number): void {
  tx.run(sql`
    insert into alerts (id, kind, tenant_id, endpoint_id, count, message, updated_at, mail_status, mail_due_at)
    values (${newId('alr')}, 'endpoint_disabled', ${tenant_id}, ${id}, 1, ${message}, ${now}, 'pending', ${now})`);
}

export function raiseOwnerKeyEnded(
  tx: Transaction,
  { id, tenant_id }: Pick<Endpoint, 'id' | 'tenant_id'>,
  message: string,
  now: number,
): void {
  tx.run(sql`
    insert into alerts (id, kind, tenant_id, endpoint_id, count, message, updated_at)
    values (${newId('alr')}, 'owner_key_ended', ${tenant_id}, ${id}, 1, ${message}, ${now})`);
}

/** The tenant's mails since then, oldest first. */
export function mailsSince(reader: Reader, tenantId: string, since: number) {
  return reader.all<{ endpoint_id: string; mailed_at: number }>(sql`
    select endpoint_id, mailed_at from alerts where tenant_id = ${tenantId} and mailed_at > ${since} order by mailed_at`);
}

export function findAlert(reader: Reader, id: string): Promise<Alert | undefined> {
  return first(reader, sql`select * from alerts where id = ${id}`);
}

export function nextAlertToMail(reader: Reader, endpointId: string): Promise<Alert | undefined> {
  return first(
    reader,
    sql`select * from alerts where endpoint_id = ${endpointId} and mail_status = 'pending' order by mail_due_at limit 1`,
  );
}

export function saveMailState(tx: Transaction, id: string, state: MailState): void {
  tx.run(sql`
    update alerts set mail_status = ${state.mail_status}, mail_detail = ${state.mail_detail},
      mail_due_at = ${state.mail_due_at}, mailed_at = ${state.mailed_at ?? null}
    where id = ${id}`);
}

export function acknowledgeAlert(tx: Transaction, id: string, now: number): Promise<Alert | undefined> {
  return first(
    tx,
    sql`update alerts set acknowledged_at = coalesce(acknowledged_at, ${now}) where id = ${id} returning *`,
  );
}

export interface AlertFilter {
  tenant_id: string | null;
  endpoint_id?: string | undefined;
  kind?: Alert['kind'] | undefined;
  status?: 'open' | 'acknowledged' | undefined;
}

export function alertsMatching(filter: AlertFilter) {
  return allOf(
    equals('tenant_id', filter.tenant_id),
    equals('endpoint_id', filter.endpoint_id),
    equals('kind', filter.kind),
    filter.status === 'open' && sql`acknowledged_at is null`,
    filter.status === 'acknowledged' && sql`acknowledged_at is not null`,
  );
}

export async function listAlerts(reader: Reader, filter: AlertFilter, page: PageRequest): Promise<Page<Alert>> {
  const conditions = allOf(alertsMatching(filter), olderThanCursor(page));
  return pageOf(
    await reader.all<Alert>(sql`select * from alerts where ${conditions} order by id desc ${limitOf(page)}`),
    page,
    byId,
  );
}
