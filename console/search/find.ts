import { bodyOf, api, byId, statusOf } from '../api/client';
import { endpointName } from '../endpoints/endpoint-name';
import { pathWith } from '../lists/use-filters';
import { eventPath, tenantPath } from '../shell/paths';

export interface Match {
  kind: string;
  name: string;
  path: string;
}

const LISTED_ENDPOINTS = 20;

/** A lookup that is refused, since the text is no id of that kind or of the caller's, has found nothing. */
async function unlessRefused(lookup: () => Promise<Match[]>): Promise<Match[]> {
  try {
    return await lookup();
  } catch (error) {
    if (statusOf(error) === 404 || statusOf(error) === 422) return [];
    throw error;
  }
}

async function findEvent(id: string): Promise<Match[]> {
  try {
    const event = await bodyOf(api.GET('/v1/events/{id}', byId(id)));
    return [{ kind: 'Event', name: `${event.type} (${id})`, path: eventPath(id, event.tenant_id) }];
  } catch (error) {
    if (statusOf(error) !== 422) throw error;
    // Several tenants have an event of this id.
    return [{ kind: 'Deliveries', name: `Of the events ${id}`, path: pathWith('/deliveries', { event_id: id }) }];
  }
}

async function findTagged(tag: string): Promise<Match[]> {
  const query = { tag, limit: 2, include_data: false };
  const [event, another] = (await bodyOf(api.GET('/v1/events', { params: { query } }))).data;
  if (another) return [{ kind: 'Events', name: `With the tag ${tag}`, path: pathWith('/events', { tag }) }];
  return event
    ? [{ kind: 'Event', name: `${event.type} (${event.id})`, path: eventPath(event.id, event.tenant_id) }]
    : [];
}

async function findTenant(id: string): Promise<Match[]> {
  const { name } = await bodyOf(api.GET('/v1/tenants/{id}', byId(id)));
  return [{ kind: 'Tenant', name: name || id, path: tenantPath(id) }];
}

async function findEndpoints(q: string): Promise<Match[]> {
  const query = { q, limit: LISTED_ENDPOINTS };
  const { data, next_cursor } = await bodyOf(api.GET('/v1/webhook-endpoints', { params: { query } }));
  if (next_cursor) return [{ kind: 'Endpoints', name: `With “${q}”`, path: pathWith('/endpoints', { q }) }];
  return data.map((endpoint) => ({
    kind: 'Endpoint',
    name: endpointName(endpoint),
    path: `/endpoints/${endpoint.id}`,
  }));
}

/** What has an id that Hookline made, which tells its kind. */
async function findByPrefix(id: string, isStaff: boolean): Promise<Match[]> {
  if (id.startsWith('dlv_')) {
    const delivery = await bodyOf(api.GET('/v1/deliveries/{id}', byId(id)));
    return [{ kind: 'Delivery', name: delivery.event_type, path: `/deliveries/${id}` }];
  }
  if (id.startsWith('rec_')) {
    await bodyOf(api.GET('/v1/recoveries/{id}', byId(id)));
    return [{ kind: 'Recovery', name: id, path: `/recoveries/${id}` }];
  }
  if (/^alr_\w{20,}$/.test(id)) return [{ kind: 'Alerts', name: 'All alerts', path: '/alerts?status=all' }];
  if (/^key_\w{20,}$/.test(id) && isStaff) return [{ kind: 'API keys', name: 'All keys', path: '/keys' }];
  return [];
}

/** Everything that has this id or tag, or the id in this workflow id. With none, the endpoints that have the text. */
export async function find(text: string, isStaff: boolean): Promise<Match[]> {
  const id = text.replace(/^(delivery|endpoint|recovery)-(?=(dlv|ep|rec)_)/, '');
  // "." and ".." cannot be part of a path.
  const lookups = /^\.+$/.test(id)
    ? []
    : [
        () => findEvent(text),
        () => findTagged(text),
        () => findByPrefix(id, isStaff),
        ...(isStaff ? [() => findTenant(text)] : []),
      ];
  const found = (await Promise.all(lookups.map(unlessRefused))).flat();
  // An event may have its own id as a tag.
  const exact = [...new Map(found.map((match) => [match.path, match])).values()];
  return exact.length > 0 ? exact : unlessRefused(() => findEndpoints(id));
}
