import { useQuery } from '@tanstack/react-query';
import { Router } from 'wouter';
import { exactBodyOf } from '../api/client';
import type { Branding, Endpoint, EventType } from '../api/resources';
import { Branded, BrandMark } from '../branding/brand';
import { VerifyHelp } from '../endpoints/verify-help';
import { NamedItems } from '../lists/named-items';
import { BASE_PATH, pathInApp } from '../session/base-path';
import { Card, Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { EventTypeContent } from './event-type-content';

interface Catalog {
  branding: Branding;
  wire: Endpoint['wire'];
  event_types: EventType[];
}

/** It is no part of the API, and takes no key. */
async function fetchCatalog() {
  const response = await fetch(pathInApp('/catalog.json'));
  if (response.ok) return { response, data: await response.text() };
  return { response, error: await response.json().catch(() => null) };
}

/** The event types and how to verify a request, for anybody to read. */
export function PublicCatalog() {
  const query = useQuery({ queryKey: ['catalog'], queryFn: () => exactBodyOf<Catalog>(fetchCatalog()) });
  return (
    <Router base={BASE_PATH}>
      <Loaded query={query}>{(catalog) => <CatalogPage catalog={catalog} />}</Loaded>
    </Router>
  );
}

function CatalogPage({ catalog: { branding, wire, event_types } }: { catalog: Catalog }) {
  return (
    <Branded brand={branding}>
      <header className="masthead spread">
        <span className="brand">
          <BrandMark />
        </span>
        {branding.portal_url && <a href={branding.portal_url}>Manage your webhooks</a>}
      </header>
      <main>
        <Page title="Webhook events" subtitle="Each is sent to your endpoint as a signed POST request.">
          <Card>
            <VerifyHelp endpoint={{ wire, signing: 'hmac' }} />
          </Card>
          {event_types.length === 0 ? (
            <Empty title="No event types are described yet" />
          ) : (
            <NamedItems label="Event types" items={event_types} summary={(type) => type.description}>
              {(type) => (
                <Card title={type.name}>
                  <div className="stack">
                    <p className="lines">{type.description}</p>
                    <EventTypeContent type={type} />
                  </div>
                </Card>
              )}
            </NamedItems>
          )}
        </Page>
      </main>
    </Branded>
  );
}
