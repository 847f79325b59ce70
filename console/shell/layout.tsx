import { api } from '../api/client';
import { useQuery } from '@tanstack/react-query';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { statsQuery } from '../api/queries';
import { BrandMark, useBrand } from '../branding/brand';
import { SearchBox } from '../search/search-box';
import { pathInApp } from '../session/base-path';
import { useCaller } from '../session/caller';
import { forgetKey, inPortal } from '../session/credentials';
import { Badge } from '../ui/badge';
import { Icon, type IconName } from '../ui/icon';
import { Toast } from '../ui/toast';
import { restoreScroll } from './history-entry';
import { OwnTrouble } from './own-trouble';
import { PageBoundary } from './page-boundary';

const SECTIONS: { path: string; label: string; icon: IconName; staffOnly?: boolean }[] = [
  { path: '/', label: 'Overview', icon: 'chart' },
  { path: '/endpoints', label: 'Endpoints', icon: 'target' },
  { path: '/deliveries', label: 'Deliveries', icon: 'send' },
  { path: '/events', label: 'Events', icon: 'bolt' },
  { path: '/recoveries', label: 'Recoveries', icon: 'retry' },
  { path: '/alerts', label: 'Alerts', icon: 'bell' },
  { path: '/event-types', label: 'Event types', icon: 'book' },
  { path: '/audit', label: 'Audit log', icon: 'list' },
  { path: '/policies', label: 'Policies', icon: 'clock', staffOnly: true },
  { path: '/tenants', label: 'Tenants', icon: 'people', staffOnly: true },
  { path: '/keys', label: 'API keys', icon: 'key', staffOnly: true },
  { path: '/branding', label: 'Branding', icon: 'tag', staffOnly: true },
];

/** The frame around every page: a sidebar in the console, and tabs in the portal, which sits in another site. */
export function Layout({ children }: { children: ReactNode }) {
  const [path] = useLocation();
  const { mayWrite } = useCaller();
  const brand = useBrand();
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(path);

  // Does what loading a new document would do for the keyboard and for screen readers.
  useLayoutEffect(() => {
    if (shownPath.current === path) return;
    shownPath.current = path;
    main.current?.focus({ preventScroll: true });
    restoreScroll();
  }, [path]);

  return (
    <div className={inPortal ? undefined : 'with-sidebar'}>
      <header className="masthead">
        <button className="button skip" onClick={() => main.current?.focus()}>
          Skip to content
        </button>
        {(brand.name || brand.logo) && (
          <Link href="/" className="brand">
            <BrandMark />
          </Link>
        )}
        <SearchBox />
        <Sections path={path} />
        {!mayWrite && <Badge tone="neutral">Read-only</Badge>}
        {!inPortal && <Account />}
      </header>
      <main key={path} ref={main} tabIndex={-1}>
        <OwnTrouble />
        <PageBoundary>{children}</PageBoundary>
      </main>
      <Toast />
    </div>
  );
}

function Sections({ path }: { path: string }) {
  const { isStaff } = useCaller();
  const openAlerts = useQuery(statsQuery({ range: '1h' })).data?.open_alerts ?? 0;
  const current = `/${path.split('/')[1]}`;
  return (
    <nav aria-label="Sections" className="sections">
      {SECTIONS.filter((section) => isStaff || !section.staffOnly).map((section) => (
        <Link key={section.path} href={section.path} aria-current={section.path === current ? 'page' : undefined}>
          <Icon name={section.icon} />
          {section.label}
          {section.path === '/alerts' && openAlerts > 0 && <span className="count">{openAlerts}</span>}
        </Link>
      ))}
    </nav>
  );
}

function Account() {
  const { type, name, role, tenant_id, temporal_ui_url } = useCaller();
  async function signOut() {
    // If the server cannot be reached, the session is still forgotten here, and expires by itself.
    if (type === 'user') await api.DELETE('/v1/session').catch(() => {});
    forgetKey();
    location.assign(pathInApp('/'));
  }
  return (
    <div className="account">
      <a href={pathInApp('/docs')} target="_blank" rel="noreferrer">
        <Icon name="external" /> API reference
      </a>
      {temporal_ui_url && (
        <a href={`${temporal_ui_url}/workflows`} target="_blank" rel="noreferrer">
          <Icon name="external" /> Temporal
        </a>
      )}
      <button onClick={signOut}>
        <Icon name="leave" /> Sign out{' '}
        <span className="muted clip">{type === 'user' ? name : (tenant_id ?? role)}</span>
      </button>
    </div>
  );
}
