import { CALL_ERROR_CLASSES } from '../../domain/delivery/outcome';
import { DAY, MINUTE, SECOND } from '../../domain/duration';
import { timeOfId } from '../../domain/ids';
import type { Mail, Mailer } from '../../mail/mailer';
import { maskUrl } from '../../destinations/http/receiver-url';
import { type Alert, type MailState, nextAlertToMail, saveMailState } from '../../store/queries/endpoints/alerts';
import { listDeliveries } from '../../store/queries/deliveries/delivery-log';
import { type QueueView, readQueues } from '../../store/queries/endpoints/queues';
import type { Store } from '../../store/store';
import { findTenant } from '../../store/queries/accounts/tenants';

export interface AlertMailOptions {
  store: Store;
  mailer: Mailer | null;
  /** Where the recipients can reach the API, if the operator has said. */
  publicUrl: string | null;
}

const GIVE_UP_AFTER_MS = 3 * DAY;
const DELIVERIES_SEARCHED = 200;

/** What a call met shortly before the alert. Behind a long backlog it may find none, and the mail then does without. */
async function recentFailure({ db }: Store, { id, endpoint_id }: Alert): Promise<string | null> {
  const { rows } = await listDeliveries(db, { endpoint_id, until: timeOfId(id) }, { limit: DELIVERIES_SEARCHED });
  return rows.find((row) => CALL_ERROR_CLASSES.some((it) => it === row.error_class))?.error_message ?? null;
}

const optionalLine = (label: string, text: string | null) => (text ? [`${label}: ${text.replace(/\s+/g, ' ')}`] : []);

function compose(alert: Alert, view: QueueView, failure: string | null, base: string): Omit<Mail, 'to'> {
  const { endpoint, queue, policy } = view;
  const { url } = endpoint.receiver;
  const path = `${base}/v1/webhook-endpoints/${endpoint.id}`;
  const meanwhile =
    policy.rules.while_inactive === 'hold'
      ? 'New events are held for up to 7 days, and go out by themselves when it is resumed.'
      : 'New events are not sent to it, but are kept so that they can be replayed.';
  const lines = [
    alert.message,
    '',
    `Endpoint: ${endpoint.id}`,
    // A query may hold a token.
    `URL: ${maskUrl(url).split('?')[0]}`,
    ...optionalLine('Description', endpoint.settings.description),
    `Tenant: ${endpoint.tenant_id}`,
    `Reason: ${endpoint.disabled_reason ?? 'it has since been switched on or off by hand'}`,
    `Failed attempts in a row: ${queue.tally.consecutive_failures}`,
    ...optionalLine('A recent failure', failure),
    '',
    meanwhile,
    '',
    `1. See what its attempts met: GET ${path}/deliveries`,
    '2. Fix the receiver.',
    endpoint.locked ? '3. Ask the operator to resume it.' : `3. Resume it: POST ${path}/resume`,
    `4. Replay what it missed: POST ${path}/recoveries with {"since": "<time>"}`,
    '',
    `The endpoint's page in the console does all of these${base ? `: ${base}/endpoints/${endpoint.id}` : '.'}`,
  ];
  return {
    subject: `Your webhook endpoint at ${new URL(url).host} was disabled`,
    text: `${lines.join('\n')}\n`,
    messageId: `<${alert.id}@hookline.invalid>`,
  };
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
    const mail = { to, ...compose(alert, view, await recentFailure(store, alert), publicUrl ?? '') };
    try {
      await mailer.send(mail);
      return settled('sent', `Sent to ${to.join(', ')}.`);
    } catch (error) {
      const cause = (error as Error).message.replaceAll('\0', '').slice(0, 500);
      const ageMs = Date.now() - timeOfId(alert.id);
      if (ageMs > GIVE_UP_AFTER_MS) return settled('not_sent', `Given up after 3 days. ${cause}`);
      const waitMs = Math.min(10 * MINUTE, SECOND + Math.round(ageMs / 5));
      return { mail_status: 'pending', mail_detail: cause, mail_due_at: Date.now() + waitMs };
    }
  }

  return async function mailNextAlert(endpointId: string): Promise<MailState['mail_status']> {
    const alert = await nextAlertToMail(store.db, endpointId);
    const view = (await readQueues(store, store.db, [endpointId])).get(endpointId);
    if (!alert || !view) return null;
    const state = await attempt(alert, view);
    await store.db.transaction(async (tx) => saveMailState(tx, alert.id, state));
    return state.mail_status;
  };
}
