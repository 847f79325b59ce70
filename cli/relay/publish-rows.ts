import { type Hookline, HooklineError, type NewEvent, rawJson } from '../../client';
import type { OutboxRow, Refusal } from './outbox';

/** The same on every try. Like the ids that Hookline makes, it starts with the time, which keeps its index compact. */
function eventIdOf({ created_at, row_key }: OutboxRow): string {
  const time = (Date.parse(created_at) || 0).toString(16).padStart(12, '0');
  return `evt_${time}${row_key.replaceAll('-', '').slice(-20)}`;
}

function eventOf(row: OutboxRow): NewEvent {
  const { tenant_id, type, id, contains_pii, ordering_key, tags } = row;
  // Two rows that the application gave one id must be the same event, whenever each was inserted.
  const occurred_at = row.occurred_at ?? (id === null ? row.created_at : null);
  const data = rawJson(row.data!);
  return { id: id ?? eventIdOf(row), tenant_id, type, data, occurred_at, contains_pii, ordering_key, tags };
}

/** The reason is about one event, so it loses the event's place in the batch. */
const reasonOf = (code: string, detail: string) => `${code}: ${detail.replace(/^events\[\d+\][.:] ?/, '')}`;

async function publishInOrder(hookline: Hookline, rows: OutboxRow[], signal: AbortSignal): Promise<Refusal[]> {
  try {
    const results = await hookline.events.publishEach(rows.map(eventOf), { signal });
    return results.flatMap((result, at) =>
      'error' in result
        ? { position: rows[at]!.position, reason: reasonOf(result.error.code, result.error.detail) }
        : [],
    );
  } catch (error) {
    // Hookline, or a proxy before it, may find the batch too large.
    if (!(error instanceof HooklineError) || error.status !== 413) throw error;
    if (rows.length === 1) return [{ position: rows[0]!.position, reason: reasonOf('too_large', error.message) }];
    const middle = Math.ceil(rows.length / 2);
    const refusals = await publishInOrder(hookline, rows.slice(0, middle), signal);
    return refusals.concat(await publishInOrder(hookline, rows.slice(middle), signal));
  }
}

/** Publishes the rows in their order, and gives those that were refused. Throws when no row is to blame. */
export async function publishRows(hookline: Hookline, rows: OutboxRow[], signal: AbortSignal): Promise<Refusal[]> {
  const reason = reasonOf('too_large', "data is over an event's limit of 1 MiB.");
  const tooLarge = rows.filter((row) => row.data === null).map(({ position }) => ({ position, reason }));
  const others = rows.filter((row) => row.data !== null);
  return tooLarge.concat(await publishInOrder(hookline, others, signal));
}
