import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { bodyOf, api } from '../api/client';
import type { Endpoint, QueryOf } from '../api/resources';
import { useList, type List } from '../api/use-list';
import { ListTable } from '../lists/table';
import { useCaller } from '../session/caller';
import { TenantLink } from '../tenants/tenant-choice';
import { counted, formatCount } from '../words/quantities';
import { EndpointBadge } from './endpoint-badge';
import { endpointName } from './endpoint-name';

export const useEndpoints = (query: QueryOf<'/v1/webhook-endpoints'>) =>
  useList(['endpoints', query], (cursor) =>
    bodyOf(api.GET('/v1/webhook-endpoints', { params: { query: { ...query, cursor } } })),
  );

export function EndpointTable(props: { list: List<Endpoint>; hideTenant?: boolean; empty: ReactNode }) {
  const showTenant = useCaller().isStaff && !props.hideTenant;
  return (
    <ListTable
      label="Endpoints"
      list={props.list}
      empty={props.empty}
      columns={[
        {
          header: 'Endpoint',
          traits: ['fill'],
          cell: (endpoint) => (
            <>
              <Link href={`/endpoints/${endpoint.id}`} className="row-link">
                {endpointName(endpoint)}
              </Link>
              {endpoint.description && <span className="second-line">{endpoint.address}</span>}
            </>
          ),
        },
        { header: 'Status', cell: (endpoint) => <EndpointBadge endpoint={endpoint} /> },
        showTenant && {
          header: 'Tenant',
          traits: ['minor'],
          cell: (endpoint) => <TenantLink id={endpoint.tenant_id} />,
        },
        { header: 'Receives', traits: ['minor'], cell: receivedTypes },
        {
          header: 'Failures in a row',
          traits: ['end', 'spare'],
          cell: (endpoint) => countOrDash(endpoint.consecutive_failures),
        },
        { header: 'Pending', traits: ['end', 'minor'], cell: (endpoint) => countOrDash(endpoint.backlog.pending) },
      ]}
    />
  );
}

const countOrDash = (count: number) => (count > 0 ? formatCount(count) : <span className="muted">–</span>);

function receivedTypes({ event_types, filter, tags }: Endpoint) {
  const types = event_types?.length === 1 ? event_types[0] : counted(event_types?.length ?? 0, 'type');
  return (event_types ? types : 'All events') + (filter || tags ? ', filtered' : '');
}
