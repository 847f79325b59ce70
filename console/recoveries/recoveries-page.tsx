import { Link } from 'wouter';
import { bodyOf, api } from '../api/client';
import type { Recovery } from '../api/resources';
import { useList } from '../api/use-list';
import { EndpointLink } from '../endpoints/endpoint-name';
import { FilterTag, Segments } from '../lists/filters';
import { LiveList } from '../lists/live-list';
import { pathWith, useFilters } from '../lists/use-filters';
import { useCaller } from '../session/caller';
import { TenantFilter, TenantLink } from '../tenants/tenant-choice';
import { Chips } from '../ui/badge';
import { Card, Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { Time } from '../ui/time';
import { WorkflowLink } from '../ui/workflow-link';
import { RecoverManyButton } from './recover-dialog';
import { SELECTIONS, THE_BEGINNING } from './recovery-choice';
import { Progress, useRecovery } from './recovery-progress';

export function RecoveriesPage() {
  const { isStaff, mayWrite } = useCaller();
  const filters = useFilters('status', 'tenant_id', 'endpoint_id');
  const { tenant_id, endpoint_id } = filters.values;
  const query = { ...filters.values, status: filters.values.status as Recovery['status'] | undefined };
  const list = useList(['recoveries', query], (cursor) =>
    bodyOf(api.GET('/v1/recoveries', { params: { query: { ...query, cursor } } })),
  );
  const whose = tenant_id ? `the tenant ${tenant_id}` : isStaff ? 'every tenant' : 'all your endpoints';
  return (
    <Page
      title="Recoveries"
      subtitle="Each sends events in bulk, after an outage or to a new endpoint."
      actions={
        <>
          <Link href={pathWith('/deliveries', { status: 'missed', tenant_id, endpoint_id })} className="button">
            See what is missed
          </Link>
          {mayWrite && !endpoint_id && <RecoverManyButton tenantId={tenant_id} title={`Recover for ${whose}`} />}
        </>
      }
    >
      <div className="toolbar">
        <Segments label="Status" labels={{ '': 'All', running: 'With more to send' }} {...filters.bind('status')} />
        <TenantFilter {...filters.bind('tenant_id')} />
        {endpoint_id && (
          <FilterTag label="Endpoint" {...filters.bind('endpoint_id')}>
            <EndpointLink id={endpoint_id} />
          </FilterTag>
        )}
      </div>
      <Card flush>
        <LiveList list={list}>
          {(recoveries) =>
            recoveries.length === 0 ? (
              <Empty title={filters.anyChosen ? 'No recovery matches these filters' : 'No recoveries yet'} />
            ) : (
              <ul className="entries">
                {recoveries.map((recovery) => (
                  <li key={recovery.id}>
                    <Entry recovery={recovery} />
                  </li>
                ))}
              </ul>
            )
          }
        </LiveList>
      </Card>
    </Page>
  );
}

export function RecoveryPage({ id }: { id: string }) {
  return (
    <Loaded query={useRecovery(id)}>
      {(recovery) => (
        <Page title="Recovery" subtitle={id} parent={{ label: 'Recoveries', href: '/recoveries' }}>
          <Card>
            <Entry recovery={recovery} />
          </Card>
        </Page>
      )}
    </Loaded>
  );
}

function Entry({ recovery }: { recovery: Recovery }) {
  const { isStaff } = useCaller();
  const { tenant_id, endpoint_id, select, since, until, event_types, tag } = recovery;
  return (
    <div className="entry-text">
      <Progress recovery={recovery} />
      <p className="entry-notes">
        {endpoint_id ? <EndpointLink id={endpoint_id} /> : <span>{tenant_id ? 'All endpoints' : 'All tenants'}</span>}
        {isStaff && tenant_id && <TenantLink id={tenant_id} />}
        <span>
          {SELECTIONS[select]},{' '}
          {since !== THE_BEGINNING && (
            <>
              from <Time at={since} />{' '}
            </>
          )}
          until <Time at={until} />
        </span>
        {event_types && <Chips values={event_types} />}
        {tag && <span>Tagged {tag}</span>}
        <WorkflowLink id={recovery.workflow_id} />
      </p>
    </div>
  );
}
