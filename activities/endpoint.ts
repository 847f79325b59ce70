import type { Sender } from '../core/operations/delivery/send';
import { type AlertMailOptions, createAlertMail } from '../core/operations/endpoints/alert-mail';
import { reviewHealth } from '../core/operations/endpoints/health';
import type { EndpointRef } from '../core/operations/endpoints/lock';
import { obey, type StatusChange } from '../core/operations/endpoints/status';

export function endpointActivities(options: AlertMailOptions & { sender: Sender }) {
  const { store, sender } = options;
  return {
    review: (endpointId: string) => reviewHealth(store, endpointId),
    /** Gives null, or why the change was refused. */
    changeStatus: (endpoint: EndpointRef, change: StatusChange) => obey(store, endpoint, change),
    probe: (endpointId: string) => sender.probe(endpointId),
    mailAlert: createAlertMail(options),
  };
}

export type EndpointActivities = ReturnType<typeof endpointActivities>;
