import { first, type Reader, type Transaction } from '../../database';
import { fittingPage } from '../fitting-page';
import { byId, limitOf, type Page, pageOf, type PageRequest } from '../page';
import { sql } from '../../sql';

/** `id` is the type's name. The schema and the example are JSON text. */
export interface EventType {
  id: string;
  description: string;
  json_schema: string | null;
  example: string | null;
}

export function findEventType(reader: Reader, name: string): Promise<EventType | undefined> {
  return first(reader, sql`select * from event_types where id = ${name}`);
}

/** By name. */
export async function listEventTypes(reader: Reader, page: PageRequest): Promise<Page<EventType>> {
  const source = sql`from event_types where id > ${page.after ?? ''} order by id`;
  const fitting = await fittingPage(reader, page, ['description', 'json_schema', 'example'], source);
  return pageOf(await reader.all<EventType>(sql`select * ${source} ${limitOf(fitting)}`), fitting, byId);
}

export function saveEventType(tx: Transaction, { id, description, json_schema, example }: EventType): void {
  tx.run(sql`
    insert into event_types values (${id}, ${description}, ${json_schema}, ${example}) on conflict (id)
    do update set description = excluded.description, json_schema = excluded.json_schema, example = excluded.example`);
}

export async function deleteEventType(tx: Transaction, name: string): Promise<boolean> {
  return (await tx.all(sql`delete from event_types where id = ${name} returning id`)).length > 0;
}
