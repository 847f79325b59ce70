const lastInLine = new Map<string | null, Promise<unknown>>();

/**
 * Runs one tenant's steps of counting and recovering one at a time, in order of arrival. However many it starts at
 * once, the store then has only one of them to serve before another tenant's work. Null stands for all tenants.
 */
export function inTenantTurn<Result>(tenantId: string | null, step: () => Promise<Result>): Promise<Result> {
  const result = (lastInLine.get(tenantId) ?? Promise.resolve()).then(step);
  const leave = () => void (lastInLine.get(tenantId) === done && lastInLine.delete(tenantId));
  const done: Promise<void> = result.then(leave, leave);
  lastInLine.set(tenantId, done);
  return result;
}
