// Svix's lists. An `iterator` names the last item of a page and leads on from it. With "-" before it, it leads back.
import { z } from 'zod';
import { text } from '../../core/domain/input';
import { invalid } from '../../core/domain/problem';
import type { Slice } from '../../core/store/queries/slices/slice';
import { Prepared, withRawMember } from '../http/response';
import { failedCheck } from './errors';

const MOST_ITEMS = 250;

export const pageQuery = z.object({
  limit: z.string().regex(/^\d+$/, 'must be a whole number').transform(Number).default(50),
  iterator: text(1000).optional(),
});

export const orderedPageQuery = pageQuery.extend({ order: z.enum(['ascending', 'descending']).optional() });

export const badIterator = () => invalid('iterator', 'is not one that this list gave, or its item is gone');

type Paging = z.output<typeof orderedPageQuery> & { before?: number | undefined; after?: number | undefined };

interface List<Row> {
  order: 'ascending' | 'descending';
  /** Gives the slice's rows in its direction. `isCut` says that more follow, though the limit was not reached. */
  read(slice: Slice<string>): Promise<Row[] | { rows: Row[]; isCut: boolean }>;
  keyOf(row: Row): string;
  /** The JSON text of each item. */
  show(rows: Row[]): string[] | Promise<string[]>;
}

/** A key may itself start with "-". */
const escaped = (key: string) => key.replace(/^(?=[-~])/, '~');

export async function listed<Row>(query: Paging, list: List<Row>): Promise<Prepared> {
  const { limit, iterator, order = list.order } = query;
  if (limit > MOST_ITEMS) throw failedCheck(['query', 'limit'], `limit: must be at most ${MOST_ITEMS}`);
  // `after` alone gives the items that come next after that time, not the newest ones.
  const isBack = iterator?.startsWith('-') ?? (query.after !== undefined && query.before === undefined);
  const direction = (order === 'ascending') === isBack ? 'desc' : 'asc';
  const read = await list.read({ limit: limit + 1, direction, beyond: iterator?.replace(/^-?~?/, '') });
  const { rows, isCut } = Array.isArray(read) ? { rows: read, isCut: false } : read;
  const page = isBack ? rows.slice(0, limit).toReversed() : rows.slice(0, limit);
  const [first, last] = [page[0], page.at(-1)].map((row) => row && escaped(list.keyOf(row)));
  const ends = { iterator: last ?? null, prevIterator: first && `-${first}`, done: !isCut && rows.length <= limit };
  return new Prepared(withRawMember(ends, 'data', `[${(await list.show(page)).join(',')}]`));
}
