/** How many active endpoints a tenant may have, unless it is given another quota. */
export const DEFAULT_QUOTA = 100;

const LEAST_INACTIVE_LIMIT = 100;

/** A tenant with this many paused or disabled endpoints can add no other. */
export const inactiveLimitOf = (quota: number) => Math.max(quota, LEAST_INACTIVE_LIMIT);
