import type { Actor } from '../../domain/actor';
import { formatTime } from '../../domain/time';
import { type Alert, findAlert, acknowledgeAlert as markAcknowledged } from '../../store/queries/endpoints/alerts';
import type { Store } from '../../store/store';
import { owned } from '../accounts/access';
import { change } from '../change';

const auditedValues = ({ acknowledged_at }: Alert) => ({ acknowledged_at: formatTime(acknowledged_at) });

export function acknowledgeAlert(store: Store, actor: Actor, id: string): Promise<Alert> {
  return change(store, actor, 'alert.acknowledged', async (tx, now) => {
    const seen = owned(actor, 'alert', id, await findAlert(tx, id));
    const alert = (await markAcknowledged(tx, id, now)) ?? seen;
    const values = { before: auditedValues(seen), after: auditedValues(alert) };
    return { result: alert, target_id: id, tenant_id: alert.tenant_id, ...values };
  });
}
