import { alertRoutes } from './resources/alerts';
import { apiKeyRoutes } from './resources/api-keys';
import { auditRoutes } from './resources/audit';
import { brandingRoutes } from './resources/branding';
import { configurationRoutes } from './resources/configuration';
import { deliveryRoutes } from './resources/deliveries';
import { endpointRoutes } from './resources/endpoints';
import { eventTypeRoutes } from './resources/event-types';
import { eventRoutes } from './resources/events';
import { overviewRoutes } from './resources/overview';
import { policyRoutes } from './resources/policies';
import { pollingRoutes } from './resources/polling';
import { publishingRoutes } from './resources/publishing';
import { recoveryRoutes } from './resources/recoveries';
import { tenantRoutes } from './resources/tenants';
import { transformationRoutes } from './resources/transformations';

export const routesByTopic = {
  Events: [...publishingRoutes, ...eventRoutes],
  Endpoints: [...endpointRoutes, ...pollingRoutes],
  Transformations: transformationRoutes,
  Deliveries: deliveryRoutes,
  Recoveries: recoveryRoutes,
  Alerts: alertRoutes,
  Tenants: tenantRoutes,
  'API keys': apiKeyRoutes,
  Policies: policyRoutes,
  'Event types': eventTypeRoutes,
  Configuration: configurationRoutes,
  Audit: auditRoutes,
  Branding: brandingRoutes,
  Overview: overviewRoutes,
};

/** Every call that needs a key. */
export const routes = Object.values(routesByTopic).flat();
