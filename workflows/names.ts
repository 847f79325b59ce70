/** First attempts run on `deliveries`, inside their workflow's task. Every other call runs on `sends`. */
export const TASK_QUEUES = {
  deliveries: 'hookline-deliveries',
  sends: 'hookline-sends',
  endpoints: 'hookline-endpoints',
} as const;

export const SEARCH_ATTRIBUTES = ['TenantId', 'EndpointId', 'EventId', 'EventType'] as const;

export const SIGNALS = {
  retryNow: 'retryNow',
  /** The delivery's row has changed. */
  recheck: 'recheck',
  /** The dispatcher has released the delivery again, so a send that its workflow still waits for is lost. */
  released: 'released',
  /** The endpoint's tally or status has changed. */
  news: 'news',
} as const;
