import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import { AlertList } from '../alerts/alert-list';
import { statsQuery } from '../api/queries';
import type { Stats } from '../api/resources';
import { useDeliveries } from '../deliveries/delivery-table';
import { pathWith, useFilters } from '../lists/use-filters';
import { TenantFilter } from '../tenants/tenant-choice';
import { Notice } from '../ui/notice';
import { Card, Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { counted, formatCount } from '../words/quantities';
import { Activity } from './activity';
import { AttentionList } from './attention-list';
import { FirstSteps } from './first-steps';

export function OverviewPage() {
  const filters = useFilters('tenant_id');
  const scope = filters.values;
  const stats = useQuery(statsQuery({ ...scope, range: '1h' }));
  const nothingSentYet = useDeliveries({ ...scope, limit: 1 }).query.data?.rows.length === 0;

  return (
    <Page
      title="Overview"
      subtitle={stats.data && endpointCounts(stats.data.endpoints)}
      actions={<TenantFilter {...filters.bind('tenant_id')} />}
    >
      <Loaded query={stats}>
        {({ endpoints, temporal_backlog }) => (
          <>
            {temporal_backlog && (
              <Notice tone="warning" title="Deliveries are waiting for Temporal">
                <p>{temporal_backlog.message}</p>
              </Notice>
            )}
            {nothingSentYet && <FirstSteps hasEndpoint={totalOf(endpoints) > 0} tenantId={scope.tenant_id} />}
            <Activity scope={scope} withLatency />
            <div className="halves">
              <Card
                title="Endpoints that need attention"
                flush
                actions={<Link href={pathWith('/endpoints', scope)}>All endpoints</Link>}
              >
                <AttentionList scope={scope} />
              </Card>
              <Card title="Open alerts" flush actions={<Link href={pathWith('/alerts', scope)}>All alerts</Link>}>
                <AlertList query={{ ...scope, status: 'open', limit: 5 }} empty={<Empty title="No open alerts" />} />
              </Card>
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

const totalOf = ({ active, paused, disabled }: Stats['endpoints']) => active + paused + disabled;

function endpointCounts(endpoints: Stats['endpoints']) {
  const { open_circuits, failing, paused, disabled } = endpoints;
  const unwell = Object.entries({ down: open_circuits, failing: failing - open_circuits, paused, disabled })
    .filter(([, count]) => count > 0)
    .map(([state, count]) => `${formatCount(count)} ${state}`);
  return [counted(totalOf(endpoints), 'endpoint'), ...unwell].join(' · ');
}
