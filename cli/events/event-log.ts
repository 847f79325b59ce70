import { stringifyJson } from '../../client';
import { type ApiOptions, connect } from '../connect';
import { list as printDeliveries } from '../deliveries/deliveries';
import { exportAll, type ExportOptions } from '../terminal/export';
import { LARGEST_PAGE, type ListOptions, printList } from '../terminal/listing';
import { print, printBlock, printFields, shortTime, show } from '../terminal/output';

type OfTenant = ApiOptions & { tenant?: string };
type Filters = OfTenant & { type?: string; tag?: string; since?: string; until?: string };

const MOST_DELIVERIES_SHOWN = 1000;

const queryOf = ({ tenant, type, tag, since, until }: Filters) => ({ tenant_id: tenant, type, tag, since, until });

export async function list(options: Filters & ListOptions): Promise<void> {
  const query = { ...queryOf(options), include_data: options.json === true };
  await printList(options, 'events', (limit) => connect(options).events.list({ ...query, limit }), {
    EVENT: (event) => event.id,
    CREATED: (event) => shortTime(event.created_at),
    TENANT: (event) => event.tenant_id,
    TYPE: (event) => event.type,
    TAGS: (event) => event.tags.join(', ') || null,
  });
}

export async function showOne(id: string, options: OfTenant): Promise<void> {
  const { events } = connect(options);
  const event = await events.get(id, { tenant_id: options.tenant });
  if (options.json) return print(stringifyJson(event));
  printFields({
    Event: event.id,
    Type: event.type,
    Tenant: event.tenant_id,
    Occurred: shortTime(event.occurred_at),
    Created: shortTime(event.created_at),
    Tags: event.tags.join(', '),
    'Ordering key': event.ordering_key,
    'Personal data': event.contains_pii ? 'yes' : null,
    Data: event.content === 'present' ? null : event.content,
  });
  if (event.content === 'present') {
    print();
    printBlock(await events.content(id, { tenant_id: event.tenant_id }));
  }
  print();
  await printDeliveries({ ...options, tenant: event.tenant_id, event: id, limit: MOST_DELIVERIES_SHOWN });
}

export async function exportEvents(options: Filters & ExportOptions): Promise<void> {
  await exportAll(options, connect(options).events.list({ ...queryOf(options), limit: LARGEST_PAGE }), {
    names: ['event', 'events'],
    rowsOf: (event) => [event],
    columns: {
      event_id: (event) => event.id,
      created_at: (event) => event.created_at,
      occurred_at: (event) => event.occurred_at,
      tenant_id: (event) => event.tenant_id,
      type: (event) => event.type,
      tags: (event) => JSON.stringify(event.tags),
      ordering_key: (event) => event.ordering_key,
      contains_pii: (event) => event.contains_pii,
      content: (event) => event.content,
      data: (event) => (event.content === 'present' ? stringifyJson(event.data) : null),
    },
  });
}

export async function erase(id: string, options: OfTenant): Promise<void> {
  await connect(options).events.eraseContent(id, { tenant_id: options.tenant });
  show(options, { id, erased: true }, () => print(`The data of ${id} is erased.`));
}
