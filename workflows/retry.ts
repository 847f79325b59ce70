/** An activity fails only through our own trouble, such as the store being down, and is tried until that has passed. */
export const UNTIL_IT_WORKS = { initialInterval: '500ms', maximumInterval: '5s' } as const;

/** A local activity holds a workflow slot while it waits to retry, unless a timer does the waiting. */
export const LOCAL = { startToCloseTimeout: '30s', retry: UNTIL_IT_WORKS, localRetryThreshold: '1s' } as const;
