import { useQuery } from '@tanstack/react-query';
import { Link, useLocation } from 'wouter';
import { bodyOf, api, byId } from '../api/client';
import type { Tenant } from '../api/resources';
import { EndpointTable, useEndpoints } from '../endpoints/endpoint-table';
import { ConfirmButton } from '../forms/confirm-button';
import { pathWith } from '../lists/use-filters';
import { Activity } from '../overview/activity';
import { PolicyLink } from '../policies/policy-field';
import { RecoverManyButton } from '../recoveries/recover-dialog';
import { useCaller } from '../session/caller';
import { Copyable } from '../ui/copy';
import { DialogButton } from '../ui/dialog';
import { Card, Facts, Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { Time } from '../ui/time';
import { counted } from '../words/quantities';
import { PortalLinkForm, RevokeLinksButton } from './portal-links';
import { TenantForm } from './tenant-form';

const PERMANENT_TENANTS = ['default', 'operator'];

export function TenantPage({ id }: { id: string }) {
  const { isAdmin } = useCaller();
  const query = useQuery({ queryKey: ['tenant', id], queryFn: () => bodyOf(api.GET('/v1/tenants/{id}', byId(id))) });
  const endpoints = useEndpoints({ tenant_id: id });
  return (
    <Loaded query={query}>
      {(tenant) => (
        <Page
          title={tenant.name || id}
          parent={{ label: 'Tenants', href: '/tenants' }}
          actions={isAdmin && <Actions tenant={tenant} />}
        >
          <div className="with-aside">
            <div className="stack">
              <Activity scope={{ tenant_id: id }} />
              <Card
                title="Endpoints"
                flush
                actions={
                  isAdmin && (
                    <Link href={pathWith('/endpoints/new', { tenant_id: id })} className="button small">
                      Add endpoint
                    </Link>
                  )
                }
              >
                <EndpointTable list={endpoints} hideTenant empty={<Empty title="No endpoints yet" />} />
              </Card>
            </div>
            <Details tenant={tenant} />
          </div>
        </Page>
      )}
    </Loaded>
  );
}

function Actions({ tenant }: { tenant: Tenant }) {
  const [, navigate] = useLocation();
  return (
    <>
      {!PERMANENT_TENANTS.includes(tenant.id) && (
        <ConfirmButton
          label="Delete"
          question={`Delete ${tenant.name || tenant.id}?`}
          action="Delete tenant"
          run={() => bodyOf(api.DELETE('/v1/tenants/{id}', byId(tenant.id))).then(() => navigate('/tenants'))}
          doneMessage="Tenant deleted"
        >
          Its pending deliveries are cancelled, its keys are revoked, and its endpoints, events and logs are erased.
          This cannot be undone.
        </ConfirmButton>
      )}
      <RevokeLinksButton tenantId={tenant.id} />
      <RecoverManyButton tenantId={tenant.id} title={`Recover what ${tenant.name || tenant.id} missed`} />
      <DialogButton label="Edit" title="Edit tenant">
        <TenantForm tenant={tenant} />
      </DialogButton>
      <DialogButton label="Make a portal link" title="Make a portal link" look="primary">
        <PortalLinkForm tenantId={tenant.id} />
      </DialogButton>
    </>
  );
}

function Details({ tenant }: { tenant: Tenant }) {
  const scope = { tenant_id: tenant.id };
  return (
    <Card title="Details">
      <Facts
        facts={{
          Id: <Copyable text={tenant.id} />,
          Uid: tenant.uid && <Copyable text={tenant.uid} />,
          Metadata: Object.keys(tenant.metadata).length > 0 && <code>{JSON.stringify(tenant.metadata)}</code>,
          'Default policy': tenant.default_policy ? (
            <PolicyLink name={tenant.default_policy} />
          ) : (
            'The service’s default'
          ),
          Quota: counted(tenant.endpoint_quota, 'active endpoint'),
          'Technical contacts': tenant.contacts.technical.join(', ') || 'None',
          'Admin contacts': tenant.contacts.admins.join(', ') || 'None',
          Created: <Time at={tenant.created_at} />,
          'See its': (
            <span className="actions">
              <Link href={pathWith('/deliveries', scope)}>Deliveries</Link>
              <Link href={pathWith('/events', scope)}>Events</Link>
              <Link href={pathWith('/alerts', scope)}>Alerts</Link>
              <Link href={pathWith('/keys', scope)}>Keys</Link>
              <Link href={pathWith('/audit', scope)}>Changes</Link>
            </span>
          ),
        }}
      />
    </Card>
  );
}
