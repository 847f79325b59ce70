// Works out which policy, event type, tenant or endpoint each entry of a file stands for.
import { hash } from 'node:crypto';
import type { Endpoint } from '../../client';
import { normalizeUrl } from '../../core/destinations/http/receiver-url';
import { destinationSchema, kindOf } from '../../core/destinations/kinds';
import { MASK, maskPassword } from '../../core/domain/endpoint/url-masks';
import { DEFAULT_TENANT } from '../../core/domain/principal';
import { type Entry, type Section, SECTIONS, type Sections } from './config-file';
import type { CurrentState } from './current-state';
import { basesFirst, type DesiredEndpoint, type DesiredState } from './desired-state';
import type { Kind } from './plan';
import type { Fault } from './yaml-text';

/** The `address` that the API would show for the endpoint. */
function addressOf({ url, destination }: DesiredEndpoint): string {
  try {
    if (!destination) return maskPassword(normalizeUrl(url ?? ''));
    return kindOf(destination).address(destinationSchema.parse(destination));
  } catch {
    // The server says what is wrong with it.
    return JSON.stringify([url, destination]);
  }
}

/** The same on every run, so that two runs at once cannot both create the endpoint. */
function derivedId(from: string, isTaken: (id: string) => boolean): string {
  const id = `ep_${hash('sha256', from).slice(0, 32)}`;
  return isTaken(id) ? derivedId(id, isTaken) : id;
}

/** Gives an id to each endpoint that has none: that of the tenant's endpoint with its uid, or else its URL, or a new one. */
function giveIds(entries: Entry[], current: CurrentState, faults: Fault[]): Set<string> {
  const taken = new Set(entries.map(({ fields }) => fields.id));
  const byUid = new Map<string, Endpoint>();
  const byUrl = new Map<string, Endpoint[]>();
  for (const endpoint of current.endpoints.values()) {
    if (taken.has(endpoint.id)) continue;
    if (endpoint.uid) byUid.set(`${endpoint.tenant_id} ${endpoint.uid}`, endpoint);
    const key = `${endpoint.tenant_id} ${endpoint.address}`;
    byUrl.set(key, [...(byUrl.get(key) ?? []), endpoint]);
  }
  const uids = new Set(entries.map(({ fields }) => fields.uid && `${fields.tenant_id} ${fields.uid}`));
  const lines = new Map<string, number>();
  const derived = new Set<string>();

  for (const { fields, lineOf } of entries.filter((entry) => !entry.fields.id)) {
    const { tenant_id, uid } = fields as DesiredEndpoint;
    const urlKey = `${tenant_id} ${addressOf(fields as DesiredEndpoint)}`;
    const key = uid ? `${tenant_id} ${uid}` : urlKey;
    // One whose uid is in the file belongs to that entry, and an entry with a uid takes over only one that has none.
    const withUrl = (byUrl.get(urlKey) ?? []).filter(
      (it) => !taken.has(it.id) && (!it.uid || (!uid && !uids.has(`${tenant_id} ${it.uid}`))),
    );
    const found = uid && byUid.has(key) ? [byUid.get(key)!] : withUrl;
    const refuse = (message: string) =>
      faults.push({ line: lineOf(fields.destination ? 'destination' : 'url'), message });
    if (!uid && lines.has(key))
      refuse(`Line ${lines.get(key)} has the same tenant and URL: give each endpoint an id or a uid`);
    else if (found.length > 1)
      refuse(`The endpoints ${found.map(({ id }) => id).join(', ')} all have this URL: give the id of the one meant`);
    lines.set(key, lineOf(fields.destination ? 'destination' : 'url'));

    let id = found[0]?.id;
    if (!id) {
      // An endpoint that was made from this entry may have been given another URL since. It is another one now.
      id = derivedId(key, (it) => taken.has(it) || current.endpoints.has(it));
      derived.add(id);
    }
    taken.add((fields.id = id));
  }
  return derived;
}

function refuseRepeats(entries: Entry[], field: string, faults: Fault[], scopeOf = (_: Entry): unknown => '') {
  const firsts = new Map<string, Entry>();
  for (const entry of entries.filter(({ fields }) => fields[field])) {
    const key = `${scopeOf(entry)} ${entry.fields[field]}`;
    const first = firsts.get(key);
    if (!first) firsts.set(key, entry);
    else faults.push({ line: entry.lineOf(field), message: `Line ${first.lineOf(field)} has the same ${field}` });
  }
}

export function identify(sections: Sections, current: CurrentState) {
  const { policies = [], event_types = [], tenants = [], endpoints = [] } = sections;
  const faults: Fault[] = [];
  for (const { fields } of endpoints) {
    // A blank tenant is a slip, which the server refuses. It must not send another tenant's events to the endpoint.
    if (!('tenant_id' in fields))
      fields.tenant_id = current.endpoints.get(fields.id as string)?.tenant_id ?? DEFAULT_TENANT;
    fields.tenant_id ??= '';
    if (fields.secret === MASK) delete fields.secret;
  }
  const derivedIds = giveIds(endpoints, current, faults);
  refuseRepeats(tenants, 'uid', faults);
  refuseRepeats(endpoints, 'uid', faults, ({ fields }) => fields.tenant_id);

  const byKey = new Map<string, Entry>();
  for (const [section, entries] of Object.entries(sections)) {
    const { kind, required } = SECTIONS[section as Section];
    const key = required === 'name' ? 'name' : 'id';
    refuseRepeats(entries, key, faults);
    for (const entry of entries) byKey.set(`${kind} ${entry.fields[key]}`, entry);
  }

  const fieldsOf = (entries: Entry[]) => entries.map(({ fields }) => fields);
  const desired = {
    policies: basesFirst(fieldsOf(policies).map(({ name, ...definition }) => ({ name: name as string, definition }))),
    eventTypes: fieldsOf(event_types),
    tenants: fieldsOf(tenants),
    endpoints: fieldsOf(endpoints),
  } as DesiredState;

  function deriveAgain(id: string): void {
    const entry = byKey.get(`endpoint ${id}`)!;
    const next = derivedId(id, (it) => byKey.has(`endpoint ${it}`) || current.endpoints.has(it));
    entry.fields.id = next;
    byKey.set(`endpoint ${next}`, entry);
    derivedIds.add(next);
  }
  return { desired, faults, derivedIds, deriveAgain, entryOf: (kind: Kind, id: string) => byKey.get(`${kind} ${id}`) };
}
