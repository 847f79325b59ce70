import { TenantFilter } from '../tenants/tenant-choice';
import { ClearFilters, TextFilter } from '../ui/filters';
import { Card, Page } from '../ui/page';
import { periodOf, TimeFilter } from '../ui/time-filter';
import { useFilters } from '../ui/use-filters';
import { AuditList } from './audit-list';

export function AuditPage() {
  const filters = useFilters('target_id', 'tenant_id', 'since', 'until');
  return (
    <Page title="Audit log" subtitle="Who changed what, and who read a secret.">
      <div className="toolbar">
        <TextFilter label="Id of what changed" {...filters.bind('target_id')} />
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
