/** Deliveries to endpoints that are slow or keep failing have a task queue of their own, so that they delay no others. */
export const TASK_QUEUES = {
  healthy: 'hookline-healthy',
  slow: 'hookline-slow',
  endpoints: 'hookline-endpoints',
} as const;

export const SEARCH_ATTRIBUTES = ['TenantId', 'EndpointId', 'EventId', 'EventType'] as const;

export const SIGNALS = {
  retryNow: 'retryNow',
  /** The delivery's or the recovery's row has changed. */
  recheck: 'recheck',
  /** The endpoint's tally, circuit or status has changed. Running workflows have this name in their histories. */
  healthChanged: 'news',
} as const;
