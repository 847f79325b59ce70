import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useBrand } from '../branding/brand';

export function Page(props: {
  title: string;
  parent?: { label: string; href: string };
  badge?: ReactNode;
  subtitle?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}) {
  const brand = useBrand();
  return (
    <>
      <title>{`${props.title} · ${brand.name ?? 'Webhooks'}`}</title>
      <div className="page-head">
        <div>
          {props.parent && (
            <Link href={props.parent.href} className="parent">
              {props.parent.label}
            </Link>
          )}
          <div className="page-title">
            <h1>{props.title}</h1>
            {props.badge}
          </div>
          {props.subtitle && <p className="muted">{props.subtitle}</p>}
        </div>
        {props.actions && <div className="actions">{props.actions}</div>}
      </div>
      {props.children}
    </>
  );
}

/** A titled part of a page. `flush` lets a table reach its edges. */
export function Card(props: { title?: string; actions?: ReactNode; flush?: boolean; children: ReactNode }) {
  return (
    <section className={props.flush ? 'card flush' : 'card'}>
      {props.title && (
        <div className="card-head">
          <h2>{props.title}</h2>
          {props.actions && <div className="actions">{props.actions}</div>}
        </div>
      )}
      {props.children}
    </section>
  );
}

/** Names and their values. A name whose value is null, undefined, false or empty is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(facts)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
