import { CALL_ERROR_CLASSES } from '../../domain/delivery/outcome';
import { DAY, HOUR, MINUTE, SECOND } from '../../domain/duration';
import { timeOfId } from '../../domain/ids';
import type { Mailer } from '../../mail/mailer';
import {
  type Alert,
  type MailState,
  mailsSince,
  nextAlertToMail,
  saveMailState,
} from '../../store/queries/endpoints/alerts';
import { listDeliveries } from '../../store/queries/deliveries/delivery-log';
import { type QueueView, readQueues } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';
import { findTenant } from '../../store/queries/accounts/tenants';
import { readBranding } from '../../store/queries/accounts/branding';
import { disablingMail } from './alert-mail-text';

export interface AlertMailOptions {
  store: Store;
  mailer: Mailer | null;
  /** Where the recipients can reach the API, if the operator has said. */
  publicUrl: string | null;
}

const GIVE_UP_AFTER_MS = 3 * DAY;
const MAILS_AN_HOUR = { endpoint: 3, tenant: 20 };
const OVER_LIMIT = 'The limit on mails in an hour was reached.';
const DELIVERIES_SEARCHED = 200;

/** What a call met shortly before the alert. Behind a long backlog it may find none, and the mail then does without. */
async function recentFailure({ db }: Store, { id, endpoint_id }: Alert): Promise<string | null> {
  const { rows } = await listDeliveries(db, { endpoint_id, until: timeOfId(id) }, { limit: DELIVERIES_SEARCHED });
  return rows.find((row) => CALL_ERROR_CLASSES.some((it) => it === row.error_class))?.error_message ?? null;
}

/** When the limits next allow a mail about this endpoint. */
async function nextMailAt({ db }: Store, { tenant_id, endpoint_id }: Alert, now: number): Promise<number> {
  const mails = await mailsSince(db, tenant_id, now - HOUR);
  const own = mails.filter((mail) => mail.endpoint_id === endpoint_id);
  const inTheWay = [own.at(-MAILS_AN_HOUR.endpoint), mails.at(-MAILS_AN_HOUR.tenant)];
  return Math.max(now, ...inTheWay.map((mail) => (mail ? mail.mailed_at + HOUR : 0)));
}

/** Tries once to send the endpoint's next mail, and keeps on its alert how that went. */
export function createAlertMail({ store, mailer, publicUrl }: AlertMailOptions) {
  const settled = (mail_status: 'sent' | 'not_sent', mail_detail: string) => ({
    mail_status,
    mail_detail,
    mail_due_at: null,
  });

  async function attempt(alert: Alert, view: QueueView): Promise<MailState> {
    const { notify } = view.policy.rules;
    if (!mailer) return settled('not_sent', 'HOOKLINE_SMTP_URL and HOOKLINE_MAIL_FROM are not set.');
    if (!notify) return settled('not_sent', "The endpoint's policy notifies nobody.");
    const to = (await findTenant(store.db, alert.tenant_id))?.contacts[notify] ?? [];
    if (to.length === 0) return settled('not_sent', `The tenant has no address in contacts.${notify}.`);
    const { endpoint } = view;
    const now = store.clock.now();
    const allowedAt = await nextMailAt(store, alert, now);
    // Past the limit, only the disabling that still holds is worth a late mail.
    const stillHolds = endpoint.status === 'disabled' && endpoint.status_changed_at <= alert.updated_at;
    if (!stillHolds && (allowedAt > now || alert.mail_detail === OVER_LIMIT))
      return settled('not_sent', `${OVER_LIMIT} The endpoint's status has changed since.`);
    if (allowedAt > now) return { mail_status: 'pending', mail_detail: OVER_LIMIT, mail_due_at: allowedAt };
    const content = disablingMail({
      message: alert.message,
      at: alert.updated_at,
      endpoint,
      rules: view.policy.rules,
      recentFailure: await recentFailure(store, alert),
      branding: await readBranding(store.db),
      publicUrl,
    });
    const { kind, detail } = await mailer.send({ to, ...content, messageId: `<${alert.id}@hookline.invalid>` });
    if (kind !== 'failed') return settled(kind === 'sent' ? 'sent' : 'not_sent', detail);
    const ageMs = store.clock.now() - timeOfId(alert.id);
    if (ageMs > GIVE_UP_AFTER_MS) return settled('not_sent', `Given up after 3 days. ${detail}`);
    const waitMs = Math.min(10 * MINUTE, SECOND + Math.round(ageMs / 5));
    return { mail_status: 'pending', mail_detail: detail, mail_due_at: store.clock.now() + waitMs };
  }

  return async function mailNextAlert(endpointId: string): Promise<MailState['mail_status']> {
    const alert = await nextAlertToMail(store.db, endpointId);
    const view = (await readQueues(store, store.db, [endpointId])).get(endpointId);
    if (!alert || !view) return null;
    const state = await attempt(alert, view);
    const mailed_at = state.mail_status === 'sent' ? store.clock.now() : null;
    await store.db.transaction(async (tx) => saveMailState(tx, alert.id, { ...state, mailed_at }));
    return state.mail_status;
  };
}
