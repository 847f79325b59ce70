import { Link } from 'wouter';
import type { Endpoint } from '../api/resources';
import { ClearFilters, Segments, TextFilter } from '../lists/filters';
import { pathWith, useFilters } from '../lists/use-filters';
import { useCaller } from '../session/caller';
import { TenantFilter } from '../tenants/tenant-choice';
import { Card, Page } from '../ui/page';
import { Empty } from '../ui/states';
import { EndpointTable, useEndpoints } from './endpoint-table';

const STATUSES = { '': 'All', attention: 'Need attention', active: 'Active', paused: 'Paused', disabled: 'Disabled' };

export function EndpointsPage() {
  const { mayWrite } = useCaller();
  const filters = useFilters('status', 'q', 'tenant_id');
  const { status, ...others } = filters.values;
  const list = useEndpoints(
    status === 'attention' ? { ...others, attention: true } : { ...others, status: status as Endpoint['status'] },
  );
  const empty = filters.anyChosen ? (
    <Empty title="No endpoint matches these filters" />
  ) : (
    <Empty title="No endpoints yet">An endpoint is a URL or a queue that events are sent to.</Empty>
  );

  return (
    <Page
      title="Endpoints"
      subtitle="The URLs that events are sent to."
      actions={
        mayWrite && (
          <Link href={pathWith('/endpoints/new', { tenant_id: others.tenant_id })} className="button primary">
            Add endpoint
          </Link>
        )
      }
    >
      <div className="toolbar">
        <Segments label="Status" labels={STATUSES} {...filters.bind('status')} />
        <TextFilter label="Description or host" {...filters.bind('q')} />
        <TenantFilter {...filters.bind('tenant_id')} />
        <ClearFilters filters={filters} />
      </div>
      <Card flush>
        <EndpointTable list={list} empty={empty} />
      </Card>
    </Page>
  );
}
