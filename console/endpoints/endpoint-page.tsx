import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link } from 'wouter';
import { bodyOf, api, byId } from '../api/client';
import { endpointQuery, LIVE_MS } from '../api/queries';
import type { Endpoint } from '../api/resources';
import { AuditList } from '../audit/audit-list';
import { DELIVERY_STATUSES, DeliveryTable, useDeliveries } from '../deliveries/delivery-table';
import { ActionButton } from '../forms/action-button';
import { Segments } from '../lists/filters';
import { pathWith, useFilters } from '../lists/use-filters';
import { Activity } from '../overview/activity';
import { RecoverDialog } from '../recoveries/recover-dialog';
import { RecentRecoveries } from '../recoveries/recovery-progress';
import { useCaller } from '../session/caller';
import { DialogButton } from '../ui/dialog';
import { Card, Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { isPolling } from '../words/polling';
import { ownerKeyTroubleOf } from '../words/trouble';
import { EndpointBadge } from './endpoint-badge';
import { EndpointDetails } from './endpoint-details';
import { endpointName } from './endpoint-name';
import { Health } from './health';
import { OwnerKeyNotice } from './owner-key-notice';
import { Polling } from './polling';
import { Signing } from './signing';
import { StatusNotice } from './status-notice';
import { TestForm } from './test-send';

export function EndpointPage({ id }: { id: string }) {
  const { mayWrite } = useCaller();
  const query = useQuery({ ...endpointQuery(id), refetchInterval: LIVE_MS });
  // Kept here because the notice that opens the dialog goes away, half way through, when the endpoint is resumed.
  const [recovering, setRecovering] = useState(false);
  const recover = () => setRecovering(true);

  return (
    <Loaded query={query}>
      {(endpoint) => (
        <Page
          title={endpointName(endpoint)}
          parent={{ label: 'Endpoints', href: '/endpoints' }}
          badge={<EndpointBadge endpoint={endpoint} />}
          subtitle={endpoint.description && endpoint.address}
          actions={mayWrite && <Actions endpoint={endpoint} recover={recover} />}
        >
          <OwnerKeyNotice endpoint={endpoint} />
          <StatusNotice endpoint={endpoint} recover={recover} />
          <div className="with-aside">
            <div className="stack">
              <Activity scope={{ endpoint_id: id }} />
              <RecentDeliveries endpointId={id} />
              <Card title="History" flush>
                <AuditList query={{ target_id: id, limit: 10 }} withinTarget />
              </Card>
            </div>
            <div className="stack">
              {isPolling(endpoint) && <Polling endpoint={endpoint} />}
              {endpoint.status === 'active' && <Health endpoint={endpoint} />}
              <RecentRecoveries endpointId={id} />
              <Signing endpoint={endpoint} />
              <EndpointDetails endpoint={endpoint} />
            </div>
          </div>
          {recovering && <RecoverDialog endpoint={endpoint} onClose={() => setRecovering(false)} />}
        </Page>
      )}
    </Loaded>
  );
}

function Actions({ endpoint, recover }: { endpoint: Endpoint; recover: () => void }) {
  return (
    <>
      {endpoint.status === 'active' && (
        <>
          <ActionButton
            run={() => bodyOf(api.POST('/v1/webhook-endpoints/{id}/pause', byId(endpoint.id)))}
            doneMessage="Endpoint paused"
          >
            Pause
          </ActionButton>
          {!ownerKeyTroubleOf(endpoint) && (
            <button className="button" onClick={recover}>
              Recover
            </button>
          )}
        </>
      )}
      <Link href={`/endpoints/${endpoint.id}/edit`} className="button">
        Edit
      </Link>
      <Link href={`/endpoints/${endpoint.id}/transformation`} className="button">
        Transformation
      </Link>
      <DialogButton label="Send a test" title="Send a test">
        <TestForm endpoint={endpoint} />
      </DialogButton>
    </>
  );
}

function RecentDeliveries({ endpointId }: { endpointId: string }) {
  const filters = useFilters('status');
  const query = { ...filters.values, endpoint_id: endpointId };
  const list = useDeliveries({ ...query, limit: 15 });
  return (
    <Card
      title="Deliveries"
      flush
      actions={
        <>
          <Link href={pathWith('/deliveries', query)}>More filters</Link>
          <Segments label="Status" labels={DELIVERY_STATUSES} {...filters.bind('status')} />
        </>
      }
    >
      <DeliveryTable
        list={list}
        within="endpoint"
        empty={<Empty title={filters.anyChosen ? 'None with this status' : 'No deliveries yet'} />}
      />
    </Card>
  );
}
