import { ClearFilters, TextFilter } from '../lists/filters';
import { periodOf, TimeFilter } from '../lists/time-filter';
import { useFilters } from '../lists/use-filters';
import { TenantFilter } from '../tenants/tenant-choice';
import { Card, Page } from '../ui/page';
import { AuditList } from './audit-list';

export function AuditPage() {
  const filters = useFilters('target_id', 'tenant_id', 'since', 'until');
  return (
    <Page title="Audit log" subtitle="Who changed what, and who read a secret.">
      <div className="toolbar">
        <TextFilter label="Target id" {...filters.bind('target_id')} />
        <TenantFilter {...filters.bind('tenant_id')} />
        <TimeFilter since={filters.bind('since')} until={filters.bind('until')} />
        <ClearFilters filters={filters} />
      </div>
      <Card flush>
        <AuditList query={{ ...filters.values, ...periodOf(filters.values) }} />
      </Card>
    </Page>
  );
}
