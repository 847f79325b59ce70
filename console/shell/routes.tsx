import { Link, Route, Router, Switch } from 'wouter';
import { AlertsPage } from '../alerts/alerts-page';
import { DeliveriesPage } from '../deliveries/deliveries-page';
import { DeliveryPage } from '../deliveries/delivery-page';
import { EditEndpointPage, NewEndpointPage } from '../endpoints/endpoint-form-pages';
import { EndpointPage } from '../endpoints/endpoint-page';
import { EndpointsPage } from '../endpoints/endpoints-page';
import { EventTypesPage } from '../event-types/event-types-page';
import { EventPage } from '../events/event-page';
import { EventsPage } from '../events/events-page';
import { KeysPage } from '../keys/keys-page';
import { OverviewPage } from '../overview/overview-page';
import { PoliciesPage } from '../policies/policies-page';
import { inPortal, PORTAL_PATH, portalFragment } from '../session/credentials';
import { TenantPage } from '../tenants/tenant-page';
import { TenantsPage } from '../tenants/tenants-page';
import { Page } from '../ui/page';
import { Empty } from '../ui/states';
import { Layout } from './layout';

/** Every page by its path. A new first segment must also be listed in api/pages.ts, or a reload will not find it. */
export function Routes() {
  return (
    <Router
      base={inPortal ? PORTAL_PATH : ''}
      hrefs={(href) => href + portalFragment}
      aroundNav={(navigate, to, options) => navigate(to + portalFragment, options)}
    >
      <Layout>
        <Switch>
          <Route path="/" component={OverviewPage} />
          <Route path="/endpoints" component={EndpointsPage} />
          <Route path="/endpoints/new" component={NewEndpointPage} />
          <Route path="/endpoints/:id">{({ id }) => <EndpointPage id={id} />}</Route>
          <Route path="/endpoints/:id/edit">{({ id }) => <EditEndpointPage id={id} />}</Route>
          <Route path="/deliveries" component={DeliveriesPage} />
          <Route path="/deliveries/:id">{({ id }) => <DeliveryPage id={id} />}</Route>
          <Route path="/events" component={EventsPage} />
          <Route path="/events/:id">{({ id }) => <EventPage id={id} />}</Route>
          <Route path="/event-types" component={EventTypesPage} />
          <Route path="/alerts" component={AlertsPage} />
          <Route path="/tenants" component={TenantsPage} />
          <Route path="/tenants/:id">{({ id }) => <TenantPage id={id} />}</Route>
          <Route path="/keys" component={KeysPage} />
          <Route path="/policies" component={PoliciesPage} />
          <Route>
            <Page title="Not found">
              <Empty title="There is no page at this address">
                <Link href="/">Go to the overview</Link>
              </Empty>
            </Page>
          </Route>
        </Switch>
      </Layout>
    </Router>
  );
}
