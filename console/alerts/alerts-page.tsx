import { Segments } from '../lists/filters';
import { useFilters } from '../lists/use-filters';
import { TenantFilter } from '../tenants/tenant-choice';
import { Card, Page } from '../ui/page';
import { Empty } from '../ui/states';
import { AlertList } from './alert-list';

export function AlertsPage() {
  const filters = useFilters('status', 'tenant_id');
  const { status: chosen, tenant_id } = filters.values;
  const status = chosen === 'all' ? undefined : chosen === 'acknowledged' ? chosen : 'open';
  return (
    <Page
      title="Alerts"
      subtitle="Raised when an endpoint is disabled or loses its owner key, or a delivery runs out of retries."
    >
      <div className="toolbar">
        <Segments
          label="Status"
          labels={{ '': 'Open', acknowledged: 'Acknowledged', all: 'All' }}
          {...filters.bind('status')}
        />
        <TenantFilter {...filters.bind('tenant_id')} />
      </div>
      <Card flush>
        <AlertList
          query={{ status, tenant_id }}
          empty={<Empty title={status ? `No ${status} alerts` : 'No alerts'} />}
        />
      </Card>
    </Page>
  );
}
