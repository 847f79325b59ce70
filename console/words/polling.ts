import type { Endpoint } from '../api/resources';

/** Whether consumers fetch its deliveries. Sentences about calls, responses and disabling rules are not true of it. */
export const isPolling = ({ destination }: Pick<Endpoint, 'destination'>) => destination?.type === 'poll';
