import { type AlertMailOptions, createAlertMail } from '../operations/alert-mail';
import { reviewHealth } from '../operations/endpoint-health';
import type { EndpointRef } from '../operations/endpoint-lock';
import { obey, type StatusChange } from '../operations/endpoint-status';

export function endpointActivities(options: AlertMailOptions) {
  const { store } = options;
  return {
    review: (endpointId: string) => reviewHealth(store, endpointId),
    /** Gives null, or why the change was refused. */
    changeStatus: (endpoint: EndpointRef, change: StatusChange) => obey(store, endpoint, change),
    mailAlert: createAlertMail(options),
  };
}

export type EndpointActivities = ReturnType<typeof endpointActivities>;
