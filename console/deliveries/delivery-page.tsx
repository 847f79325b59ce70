import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link, useLocation } from 'wouter';
import { answerOf, api, byId } from '../api/client';
import type { Once } from '../api/idempotency';
import { endpointQuery } from '../api/queries';
import type { DeliveryDetail } from '../api/resources';
import { EndpointLink } from '../endpoints/endpoint-name';
import { useCaller } from '../session/caller';
import { eventPath } from '../shell/paths';
import { TenantLink } from '../tenants/tenant-choice';
import { ActionButton } from '../ui/action-button';
import { ConfirmButton } from '../ui/confirm-button';
import { Copyable } from '../ui/copy';
import { Card, Facts, Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { Time } from '../ui/time';
import { WorkflowLink } from '../ui/workflow-link';
import { AttemptExchange, RequestBody } from './attempt-exchange';
import { AttemptTimeline } from './attempt-timeline';
import { DeliveryBadge } from './delivery-badge';
import { DeliverySummary } from './delivery-summary';

const PENDING_REFRESH_MS = 1_000;

export function DeliveryPage({ id }: { id: string }) {
  const query = useQuery({
    queryKey: ['delivery', id],
    queryFn: () => answerOf(api.GET('/v1/deliveries/{id}', byId(id))),
    refetchInterval: ({ state }) => state.data?.status === 'pending' && PENDING_REFRESH_MS,
  });
  // Until one is chosen, the page follows the newest attempt.
  const [chosenIndex, setChosenIndex] = useState<number>();

  return (
    <Loaded query={query}>
      {(delivery) => {
        const index = chosenIndex ?? delivery.attempts.length - 1;
        const attempt = delivery.attempts[index];
        return (
          <Page
            title={delivery.event_type}
            parent={{ label: 'Deliveries', href: '/deliveries' }}
            badge={<DeliveryBadge delivery={delivery} />}
            subtitle={
              <>
                To <EndpointLink id={delivery.endpoint_id} />
              </>
            }
            actions={<Actions delivery={delivery} />}
          >
            <DeliverySummary delivery={delivery} />
            <div className="with-index wide">
              <div className="stack">
                <Card title="Attempts">
                  <AttemptTimeline delivery={delivery} chosenIndex={index} onChoose={setChosenIndex} />
                </Card>
                <Details delivery={delivery} />
              </div>
              <div className="stack">
                {attempt ? (
                  <AttemptExchange attempt={attempt} body={delivery.request_body} />
                ) : (
                  <RequestBody body={delivery.request_body} />
                )}
              </div>
            </div>
          </Page>
        );
      }}
    </Loaded>
  );
}

function Actions({ delivery }: { delivery: DeliveryDetail }) {
  const [, navigate] = useLocation();
  const { mayWrite } = useCaller();
  const pending = delivery.status === 'pending';
  const endpoint = useQuery({ ...endpointQuery(delivery.endpoint_id), retryOnMount: false }).data;
  const mayReplay = mayWrite && !pending && delivery.request_body !== null;

  async function replay(once: Once) {
    const path = { id: delivery.endpoint_id, eventId: delivery.event_id };
    const { id } = await answerOf(
      api.POST('/v1/webhook-endpoints/{id}/deliveries/{eventId}/replay', { params: { path }, headers: once }),
    );
    navigate(`/deliveries/${id}`);
  }

  return (
    <>
      <WorkflowLink id={delivery.workflow_id} className="button" />
      {mayWrite && pending && (
        <ConfirmButton
          label="Cancel delivery"
          question="Cancel this delivery?"
          action="Stop sending it"
          run={() => answerOf(api.POST('/v1/deliveries/{id}/cancel', byId(delivery.id)))}
          doneMessage="Delivery cancelled"
        >
          No more attempts are made. The event can still be replayed.
        </ConfirmButton>
      )}
      {mayWrite && delivery.waiting_for === 'retry' && (
        <ActionButton
          look="primary"
          run={() => answerOf(api.POST('/v1/deliveries/{id}/retry', byId(delivery.id)))}
          doneMessage="Retrying now"
        >
          Retry now
        </ActionButton>
      )}
      {mayReplay && endpoint && endpoint.status !== 'active' && (
        <Link href={`/endpoints/${endpoint.id}`} className="button primary">
          Resume the endpoint first
        </Link>
      )}
      {mayReplay && endpoint?.status === 'active' && (
        <ActionButton
          look={delivery.status === 'delivered' ? undefined : 'primary'}
          run={replay}
          doneMessage="Replayed as a new delivery"
        >
          Replay
        </ActionButton>
      )}
    </>
  );
}

function Details({ delivery }: { delivery: DeliveryDetail }) {
  const { isStaff } = useCaller();
  const { event_id, tenant_id, replay_of, ended_at } = delivery;
  return (
    <Card title="Details">
      <Facts
        facts={{
          Id: <Copyable text={delivery.id} />,
          Event: (
            <Link href={eventPath(event_id, tenant_id)} className="clip">
              <code>{event_id}</code>
            </Link>
          ),
          'Replay of': replay_of && (
            <Link href={`/deliveries/${replay_of}`} className="clip">
              <code>{replay_of}</code>
            </Link>
          ),
          Tenant: isStaff && <TenantLink id={tenant_id} />,
          Created: <Time at={delivery.created_at} />,
          Ended: ended_at && <Time at={ended_at} />,
        }}
      />
    </Card>
  );
}
