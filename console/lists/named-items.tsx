import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { pathWith, useFilters } from './use-filters';

/** A list of names beside the one that is chosen, which the address holds. */
export function NamedItems<Item extends { name: string }>(props: {
  label: string;
  items: Item[];
  initial?: string;
  summary: (item: Item) => ReactNode;
  children: (item: Item) => ReactNode;
}) {
  const [path] = useLocation();
  const wanted = useFilters('name').values.name ?? props.initial;
  const chosen = props.items.find((item) => item.name === wanted) ?? props.items[0];
  return (
    <div className="with-index">
      <nav aria-label={props.label} className="card flush index">
        {props.items.map((item) => (
          <Link key={item.name} href={pathWith(path, { name: item.name })} replace aria-current={item === chosen}>
            <strong className="clip">{item.name}</strong>
            <span className="muted clip">{props.summary(item)}</span>
          </Link>
        ))}
      </nav>
      <div key={chosen?.name} className="stack">
        {chosen && props.children(chosen)}
      </div>
    </div>
  );
}
