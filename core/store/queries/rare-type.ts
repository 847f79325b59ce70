import type { Reader } from '../database';
import { leading } from './page';
import { raw, sql } from '../sql';

/** Walking this many rows of one type is quick, whoever's they are. */
const MOST_ROWS = raw('2000');

const TYPE_INDEXES = {
  deliveries: { typeColumn: 'event_type', key: raw('id') },
  events: { typeColumn: 'type', key: raw('seq') },
};

/**
 * Whether a list should walk the type's index in place of its owner's, in which a rare or mistyped type would be sought
 * to the very end.
 */
export async function isRareType(
  reader: Reader,
  table: keyof typeof TYPE_INDEXES,
  type: string | undefined,
): Promise<boolean> {
  if (type === undefined) return false;
  const { typeColumn, key } = TYPE_INDEXES[table];
  const lead = leading(typeColumn, type);
  const beyond = await reader.all(sql`
    select ${key} from ${raw(table)} where ${lead.condition}
    order by ${lead.order()} ${key} desc limit 1 offset ${MOST_ROWS}`);
  return beyond.length === 0;
}
