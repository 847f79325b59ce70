import type express from 'express';
import { LRUCache } from 'lru-cache';
import { RESERVED_TYPE_PREFIX } from '../core/domain/event/scopes';
import { Problem } from '../core/domain/problem';
import { readBranding } from '../core/store/queries/accounts/branding';
import { type EventType, listEventTypes } from '../core/store/queries/events/event-types';
import type { Page } from '../core/store/queries/page';
import { withRawMember, writeResponse } from './http/response';
import type { Services } from './http/route';
import { eventTypeText } from './v1/resources/event-types';

/** Serves what the page `/catalog` shows. Anybody may ask, so it is built once for each revision of the catalogue. */
export function publicCatalog({ store, site }: Services): express.RequestHandler {
  async function build(): Promise<{ body: Buffer | null }> {
    const branding = await readBranding(store.db);
    if (!branding.public_catalog) return { body: null };
    const types: EventType[] = [];
    for (let page: Page<EventType> | undefined; page?.last !== null; types.push(...page.rows))
      page = await listEventTypes(store.db, { limit: 100, after: page?.last }, 'customers');
    const { wire } = (await store.catalogs.current(store.db)).policies.get(site.defaultPolicy)!.policy;
    const shown = types.filter(({ id }) => !id.startsWith(RESERVED_TYPE_PREFIX)).map((type) => eventTypeText(type));
    return { body: Buffer.from(withRawMember({ branding, wire }, 'event_types', `[${shown.join(',')}]`)) };
  }
  const byRevision = new LRUCache<string, { body: Buffer | null }>({
    max: 1,
    fetchMethod: build,
    ignoreFetchAbort: true,
  });

  return async (_request, response) => {
    const { body } = await byRevision.forceFetch((await store.catalogs.current(store.db)).revision);
    if (!body) throw new Problem('not_found', 'There is no public catalogue.');
    writeResponse(response, 200, body);
  };
}
