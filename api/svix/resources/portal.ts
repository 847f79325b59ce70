// Access to the application portal is a portal link, whose key is also a token for this API.
import { z } from 'zod';
import { DAY, SECOND } from '../../../core/domain/duration';
import { text } from '../../../core/domain/input';
import { svixName } from '../../../core/domain/uid';
import { createPortalLink, endPortalLink, revokePortalLinks } from '../../../core/operations/accounts/portal-links';
import { portalUrl } from '../../http/portal-url';
import { route } from '../../http/route';
import { json } from '../fields';
import { appIn } from '../finders';
import { applicationIn, appMadeOnFirstUse } from './applications';

const DEFAULT_LIFE_MS = 7 * DAY;

const accessIn = z.object({
  application: applicationIn.nullish(),
  featureFlags: z.array(svixName()).nullish(),
  expiry: z
    .int()
    .min(1)
    .max((30 * DAY) / SECOND)
    .nullish(),
  readOnly: z.boolean().nullish(),
  capabilities: z.array(z.string()).nullish(),
  sessionId: text(255).nullish(),
});

export const portalRoutes = [
  // The second is the call of older SDKs.
  ...(['app-portal-access', 'dashboard-access'] as const).map((call) =>
    route({
      method: 'POST',
      path: `/api/v1/auth/${call}/{app_id}`,
      name: `v1.authentication.${call}`,
      summary: "Make a link to an application's portal",
      action: 'portal_link.created',
      body: accessIn,
      async handle(request, services) {
        const { principal, params, body, headers } = request;
        const tenantId = body.application
          ? await appMadeOnFirstUse(services, principal, params.app_id, body.application)
          : (await appIn(request, services)).tenant.id;
        const { key } = await createPortalLink(services.store, principal, tenantId, {
          lifeMs: body.expiry ? body.expiry * SECOND : DEFAULT_LIFE_MS,
          read_only: body.readOnly === true || body.capabilities?.includes('ManageEndpoint') === false,
          user: body.sessionId || null,
        });
        return json({ token: key, url: portalUrl(services.site, headers, key) });
      },
    }),
  ),
  route({
    method: 'POST',
    path: '/api/v1/auth/app/{app_id}/expire-all',
    name: 'v1.authentication.expire-all',
    summary: "Revoke all of an application's portal links",
    action: 'portal_link.revoked_all',
    body: z.object({
      sessionIds: z.array(z.string()).max(0, 'is not offered: Hookline revokes all links here').nullish(),
    }),
    handle: async (request, services) =>
      revokePortalLinks(services.store, request.principal, (await appIn(request, services)).tenant.id),
  }),
  route({
    method: 'POST',
    path: '/api/v1/auth/logout',
    name: 'v1.authentication.logout',
    summary: 'End the portal link that makes the call',
    action: 'portal_link.ended',
    handle: ({ principal }, { store }) => endPortalLink(store, principal),
  }),
];
