import { Link } from 'wouter';
import { bodyOf, api } from '../api/client';
import { useList } from '../api/use-list';
import { ListTable } from '../lists/table';
import { useCaller } from '../session/caller';
import { tenantPath } from '../shell/paths';
import { DialogButton } from '../ui/dialog';
import { Card, Page } from '../ui/page';
import { Empty } from '../ui/states';
import { Time } from '../ui/time';
import { formatCount } from '../words/quantities';
import { TenantForm } from './tenant-form';

export function TenantsPage() {
  const { isAdmin } = useCaller();
  const list = useList(['tenants'], (cursor) => bodyOf(api.GET('/v1/tenants', { params: { query: { cursor } } })));
  return (
    <Page
      title="Tenants"
      subtitle="Your customers. Each has its own endpoints, and sees no other’s."
      actions={
        isAdmin && (
          <DialogButton label="Add tenant" title="Add a tenant" look="primary">
            <TenantForm />
          </DialogButton>
        )
      }
    >
      <Card flush>
        <ListTable
          label="Tenants"
          list={list}
          empty={<Empty title="No tenants yet" />}
          columns={[
            {
              header: 'Name',
              traits: ['fill'],
              cell: (tenant) => (
                <Link href={tenantPath(tenant.id)} className="row-link">
                  {tenant.name || tenant.id}
                </Link>
              ),
            },
            { header: 'Id', traits: ['fill'], cell: (tenant) => <code>{tenant.id}</code> },
            {
              header: 'Policy',
              traits: ['minor'],
              cell: (tenant) => tenant.default_policy ?? <span className="muted">Default</span>,
            },
            {
              header: 'Endpoint quota',
              traits: ['end', 'minor'],
              cell: (tenant) => formatCount(tenant.endpoint_quota),
            },
            { header: 'Created', traits: ['end', 'minor'], cell: (tenant) => <Time at={tenant.created_at} /> },
          ]}
        />
      </Card>
    </Page>
  );
}
