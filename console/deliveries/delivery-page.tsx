import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link } from 'wouter';
import { bodyOf, api, byId } from '../api/client';
import { LIVE_MS } from '../api/queries';
import type { DeliveryDetail } from '../api/resources';
import { EndpointLink } from '../endpoints/endpoint-name';
import { useCaller } from '../session/caller';
import { eventPath } from '../shell/paths';
import { TenantLink } from '../tenants/tenant-choice';
import { Copyable } from '../ui/copy';
import { Notice } from '../ui/notice';
import { Card, Facts, Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { Time } from '../ui/time';
import { WorkflowLink } from '../ui/workflow-link';
import { AttemptExchange, RequestBody } from './attempt-exchange';
import { AttemptTimeline } from './attempt-timeline';
import { DeliveryActions } from './delivery-actions';
import { DeliveryBadge } from './delivery-badge';
import { DeliverySummary } from './delivery-summary';

const UNDER_WAY_REFRESH_MS = 1_000;

/** One that has ended unsent can still be replayed by someone else, and its endpoint can change. */
function refreshMsOf(delivery: DeliveryDetail | undefined) {
  if (!delivery || delivery.status === 'delivered') return false;
  return delivery.verdict.next.step === 'none' ? LIVE_MS : UNDER_WAY_REFRESH_MS;
}

export function DeliveryPage({ id }: { id: string }) {
  const { mayWrite } = useCaller();
  const query = useQuery({
    queryKey: ['delivery', id],
    queryFn: () => bodyOf(api.GET('/v1/deliveries/{id}', byId(id))),
    refetchInterval: ({ state }) => refreshMsOf(state.data),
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
            actions={
              <>
                {delivery.has_workflow && (
                  <WorkflowLink id={delivery.workflow_id} endedAt={delivery.ended_at} className="button" />
                )}
                {mayWrite && <DeliveryActions delivery={delivery} />}
              </>
            }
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
                  <AttemptExchange attempt={attempt} body={bodyOfAttempt(delivery, index)} />
                ) : delivery.transformed ? (
                  <NoRequest delivery={delivery} />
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

/** An attempt has a body of its own only if the next one's differs. */
const bodyOfAttempt = ({ attempts, request_body }: DeliveryDetail, index: number) =>
  attempts.slice(index).find((attempt) => attempt.request_body !== undefined)?.request_body ?? request_body;

function NoRequest({ delivery }: { delivery: DeliveryDetail }) {
  const editor = useCaller().mayWrite && delivery.verdict.actions.replay.allowed && (
    <Link href={`/endpoints/${delivery.endpoint_id}/transformation`} className="button">
      Edit the script
    </Link>
  );
  const title =
    delivery.status === 'pending'
      ? 'The endpoint’s script makes the request when it is sent'
      : 'The endpoint’s script has made no request';
  return <Notice tone="neutral" title={title} actions={editor} />;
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
          Recovery: delivery.recovery_id && (
            <Link href={`/recoveries/${delivery.recovery_id}`} className="clip">
              <code>{delivery.recovery_id}</code>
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
