import { first, type Reader } from '../database';
import { sql } from '../sql';

export async function readMeta(reader: Reader, id: string): Promise<string | undefined> {
  return (await first<{ value: string }>(reader, sql`select value from meta where id = ${id}`))?.value;
}

export function writeMeta(id: string, value: string) {
  return sql`insert into meta values (${id}, ${value}) on conflict (id) do update set value = excluded.value`;
}
