import { z } from 'zod';
import { invalid } from '../../core/domain/problem';
import type { Page, PageRequest } from '../../core/store/queries/page';

const DEFAULT_LIMIT = 50;
const CURSOR_MARK = 'after ';

export const pageQuery = z.strictObject({
  limit: z.coerce
    .number('must be a number')
    .int()
    .min(1)
    .max(250)
    .optional()
    .meta({ description: '50 unless given.', type: 'integer' }),
  cursor: z.string().max(2000).optional().meta({ description: 'The `next_cursor` of the page before.' }),
});

export const listOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ data: z.array(item), next_cursor: z.string().nullable() });

export function pageRequest({ limit = DEFAULT_LIMIT, cursor }: z.output<typeof pageQuery>): PageRequest {
  if (cursor === undefined) return { limit };
  const key = Buffer.from(cursor, 'base64url').toString();
  if (!key.startsWith(CURSOR_MARK) || key.includes('\0'))
    throw invalid('cursor', 'is not a next_cursor that a list gave');
  return { limit, after: key.slice(CURSOR_MARK.length) };
}

export const cursorAfter = (key: string | null) => key && Buffer.from(CURSOR_MARK + key).toString('base64url');

export function listed<Row, Item>({ rows, last }: Page<Row>, view: (row: Row) => Item) {
  return { data: rows.map((row) => view(row)), next_cursor: cursorAfter(last) };
}
