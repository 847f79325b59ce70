import { Link, Route, Router, Switch } from 'wouter';
import { AlertsPage } from '../alerts/alerts-page';
import { AuditPage } from '../audit/audit-page';
import { BrandingPage } from '../branding/branding-page';
import { DeliveriesPage } from '../deliveries/deliveries-page';
import { DeliveryPage } from '../deliveries/delivery-page';
import { EditEndpointPage, NewEndpointPage } from '../endpoint-form/endpoint-form-pages';
import { EndpointPage } from '../endpoints/endpoint-page';
import { EndpointsPage } from '../endpoints/endpoints-page';
import { EventTypesPage } from '../event-types/event-types-page';
import { EventPage } from '../events/event-page';
import { EventsPage } from '../events/events-page';
import { KeysPage } from '../keys/keys-page';
import { OverviewPage } from '../overview/overview-page';
import { EndpointPolicyPage } from '../policies/endpoint-policy-page';
import { PoliciesPage } from '../policies/policies-page';
import { RecoveriesPage, RecoveryPage } from '../recoveries/recoveries-page';
import { SearchPage } from '../search/search-page';
import { pathInApp } from '../session/base-path';
import { useCaller } from '../session/caller';
import { inPortal, PORTAL_PATH, portalFragment } from '../session/credentials';
import { TenantPage } from '../tenants/tenant-page';
import { TenantsPage } from '../tenants/tenants-page';
import { TransformationPage } from '../transformation/transformation-page';
import { Page } from '../ui/page';
import { Empty } from '../ui/states';
import { entryState } from './history-entry';
import { Layout } from './layout';
import { idInAddress } from './paths';

/** Every page by its path. A new first segment must also be listed in api/pages.ts, or a reload will not find it. */
export function Routes() {
  const { isStaff, mayWrite } = useCaller();
  return (
    <Router
      base={pathInApp(inPortal ? PORTAL_PATH : '')}
      hrefs={(href) => href + portalFragment}
      aroundNav={(navigate, to, options) =>
        navigate(to + portalFragment, { ...options, state: entryState(options?.replace) })
      }
    >
      <Layout>
        <Switch>
          <Route path="/" component={OverviewPage} />
          <Route path="/endpoints" component={EndpointsPage} />
          <Route path="/endpoints/new" component={mayWrite ? NewEndpointPage : NoPage} />
          <Route path="/endpoints/:id">{({ id }) => <EndpointPage id={id} />}</Route>
          {mayWrite && <Route path="/endpoints/:id/edit">{({ id }) => <EditEndpointPage id={id} />}</Route>}
          {mayWrite && <Route path="/endpoints/:id/transformation">{({ id }) => <TransformationPage id={id} />}</Route>}
          <Route path="/endpoints/:id/policy">{({ id }) => <EndpointPolicyPage id={id} />}</Route>
          <Route path="/deliveries" component={DeliveriesPage} />
          <Route path="/deliveries/:id">{({ id }) => <DeliveryPage id={id} />}</Route>
          <Route path="/events" component={EventsPage} />
          <Route path="/events/:id">{() => <EventPage id={idInAddress()} />}</Route>
          <Route path="/event-types" component={EventTypesPage} />
          <Route path="/alerts" component={AlertsPage} />
          <Route path="/recoveries" component={RecoveriesPage} />
          <Route path="/recoveries/:id">{({ id }) => <RecoveryPage id={id} />}</Route>
          <Route path="/audit" component={AuditPage} />
          {isStaff && (
            <>
              <Route path="/tenants" component={TenantsPage} />
              <Route path="/tenants/:id">{() => <TenantPage id={idInAddress()} />}</Route>
              <Route path="/keys" component={KeysPage} />
              <Route path="/policies" component={PoliciesPage} />
              <Route path="/branding" component={BrandingPage} />
            </>
          )}
          <Route path="/search" component={SearchPage} />
          <Route component={NoPage} />
        </Switch>
      </Layout>
    </Router>
  );
}

function NoPage() {
  return (
    <Page title="Not found">
      <Empty title="There is no page for you at this address">
        <Link href="/">Go to the overview</Link>
      </Empty>
    </Page>
  );
}
