import type { Hookline } from '../../client';

const LARGEST_PAGE = { limit: 250 };

async function byKey<Row>(rows: AsyncIterable<Row>, keyOf: (row: Row) => string): Promise<Map<string, Row>> {
  const found = new Map<string, Row>();
  for await (const row of rows) found.set(keyOf(row), row);
  return found;
}

/** Every policy, event type, tenant and endpoint, by its name or id. It holds no secret. */
export async function readCurrent(hookline: Hookline) {
  const [policies, eventTypes, tenants, endpoints] = await Promise.all([
    byKey(hookline.policies.list(LARGEST_PAGE), ({ name }) => name),
    byKey(hookline.eventTypes.list(LARGEST_PAGE), ({ name }) => name),
    byKey(hookline.tenants.list(LARGEST_PAGE), ({ id }) => id),
    byKey(hookline.endpoints.list(LARGEST_PAGE), ({ id }) => id),
  ]);
  return { policies, eventTypes, tenants, endpoints };
}

export type CurrentState = Awaited<ReturnType<typeof readCurrent>>;
