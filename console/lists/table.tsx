import type { MouseEvent, ReactNode } from 'react';
import type { List } from '../api/use-list';
import { LiveList } from './live-list';

interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /**
   * `fill` shares the width left over, and clips; `wrap` breaks into lines; `end` aligns right. As the table narrows,
   * `spare` goes, then `minor`.
   */
  traits?: ('fill' | 'wrap' | 'end' | 'spare' | 'minor')[];
}

interface TableProps<Row> {
  label: string;
  /** A column given as `false` is left out. */
  columns: (Column<Row> | false)[];
  empty: ReactNode;
}

/** A click anywhere in a row follows the row's link of class `row-link`, which is also the keyboard's way in. */
function Table<Row extends { id: string }>({ rows, ...props }: TableProps<Row> & { rows: Row[] }) {
  if (rows.length === 0) return props.empty;
  const columns = props.columns.filter((column) => column !== false);
  return (
    <div className="table-frame">
      <table aria-label={props.label}>
        <thead>
          <tr>
            {columns.map(({ header, traits }) => (
              <th key={header} scope="col" className={traits?.join(' ')}>
                <span className={header === 'Actions' ? 'unseen' : undefined}>{header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={'tenant_id' in row ? `${row.tenant_id}/${row.id}` : row.id} onClick={followRowLink}>
              {columns.map(({ header, traits, cell }) => (
                <td key={header} className={traits?.join(' ')}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function followRowLink(event: MouseEvent) {
  const meantSomethingElse = (event.target as Element).closest('a, button, dialog') || getSelection()?.toString();
  if (!meantSomethingElse) event.currentTarget.querySelector<HTMLElement>('.row-link')?.click();
}

export function ListTable<Row extends { id: string }>({ list, ...props }: TableProps<Row> & { list: List<Row> }) {
  return <LiveList list={list}>{(rows) => <Table rows={rows} {...props} />}</LiveList>;
}
