import { first, type Reader, type Transaction } from '../../database';
import { fittingPage } from '../fitting-page';
import { byId, limitOf, type Page, pageOf, type PageRequest } from '../page';
import { allOf, isOneOf, sql } from '../../sql';

/** `id` is the type's name. The schemas and the example are JSON text. */
export interface EventType {
  id: string;
  description: string;
  /** Events are checked against it. */
  json_schema: string | null;
  example: string | null;
  /** A schema for each version. They only document. */
  schemas: string | null;
  archived: 0 | 1;
  deprecated: 0 | 1;
  feature_flag: string | null;
  created_at: number;
  updated_at: number;
}

/** The columns that can be large. */
export const EVENT_TYPE_TEXTS = ['description', 'json_schema', 'example', 'schemas'];

export function findEventType(reader: Reader, name: string): Promise<EventType | undefined> {
  return first(reader, sql`select * from event_types where id = ${name}`);
}

/** By name. Customers see no type that is archived or has a feature flag. */
export async function listEventTypes(
  reader: Reader,
  page: PageRequest,
  audience: 'staff' | 'customers' = 'staff',
): Promise<Page<EventType>> {
  const isShown = allOf(audience === 'customers' && sql`archived = 0 and feature_flag is null`);
  const source = sql`from event_types where id > ${page.after ?? ''} and ${isShown} order by id`;
  const fitting = await fittingPage(reader, page, EVENT_TYPE_TEXTS, source);
  return pageOf(await reader.all<EventType>(sql`select * ${source} ${limitOf(fitting)}`), fitting, byId);
}

export async function unarchivedAmong(reader: Reader, names: string[]): Promise<string[]> {
  const rows = await reader.all<{ id: string }>(
    sql`select id from event_types where id ${isOneOf(names)} and archived = 0`,
  );
  return rows.map(byId);
}

export function saveEventType(tx: Transaction, type: EventType): void {
  tx.run(sql`
    insert into event_types values (
      ${type.id}, ${type.description}, ${type.json_schema}, ${type.example}, ${type.archived}, ${type.deprecated},
      ${type.feature_flag}, ${type.schemas}, ${type.created_at}, ${type.updated_at}
    ) on conflict (id) do update set description = excluded.description, json_schema = excluded.json_schema,
      example = excluded.example, archived = excluded.archived, deprecated = excluded.deprecated,
      feature_flag = excluded.feature_flag, schemas = excluded.schemas, updated_at = excluded.updated_at`);
}

export async function deleteEventType(tx: Transaction, name: string): Promise<boolean> {
  return (await tx.all(sql`delete from event_types where id = ${name} returning id`)).length > 0;
}
