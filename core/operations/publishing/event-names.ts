// An event whose id is generated can still be named in two ways. Its `uid` is unique in its tenant for as long as it is
// stored. Its `request_key` makes a repeated request give the first one's event, whatever the repeat holds.
import { HOUR } from '../../domain/duration';
import { type Event, firstSeqAt } from '../../domain/event/event';
import { Problem } from '../../domain/problem';
import type { Reader } from '../../store/database';
import { findByRequestKeys, findTakenUids } from '../../store/queries/events/event-names';
import type { NewEvent, Outcome } from './new-event';

const REQUEST_KEY_LIFE_MS = 12 * HOUR;

/** The uids and request keys that are in use in one tenant, of those that a commit's events have. */
export class EventNames {
  private constructor(
    private readonly byKey: Map<string, Event>,
    private readonly uids: Set<string>,
  ) {}

  /** Call it under the tenant's lock. */
  static async read(reader: Reader, tenantId: string, events: NewEvent[], now: number): Promise<EventNames> {
    const keys = events.flatMap((event) => event.request_key ?? []);
    const uids = events.flatMap((event) => event.uid ?? []);
    const [repeated, taken] = await Promise.all([
      keys.length > 0 ? findByRequestKeys(reader, tenantId, keys, firstSeqAt(now - REQUEST_KEY_LIFE_MS)) : [],
      uids.length > 0 ? findTakenUids(reader, tenantId, uids) : [],
    ]);
    return new EventNames(new Map(repeated.map((event) => [event.request_key!, event])), new Set(taken));
  }

  /** Undefined for an event that is new. */
  outcomeOf({ request_key, uid, fieldPrefix }: NewEvent): Outcome | undefined {
    const event = request_key === undefined ? undefined : this.byKey.get(request_key);
    if (event) return { id: event.id, deliveries: [], event };
    if (uid === undefined || !this.uids.has(uid)) return undefined;
    return new Problem('already_exists', `Another event is already named "${uid}".`, `${fieldPrefix}uid`);
  }

  add(event: Event): void {
    if (event.request_key) this.byKey.set(event.request_key, event);
    if (event.uid) this.uids.add(event.uid);
  }

  remove({ request_key, uid }: Event): void {
    if (request_key) this.byKey.delete(request_key);
    if (uid) this.uids.delete(uid);
  }
}
