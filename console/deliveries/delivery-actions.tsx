import { useQuery } from '@tanstack/react-query';
import { Link, useLocation } from 'wouter';
import { bodyOf, api, byId } from '../api/client';
import type { Once } from '../api/idempotency';
import { endpointQuery } from '../api/queries';
import type { Delivery } from '../api/resources';
import { ActionButton } from '../forms/action-button';
import { ConfirmButton } from '../forms/confirm-button';
import { useCaller } from '../session/caller';

/** The waits that a retry cuts short. With any other, the delivery is already due. */
const SKIPPABLE_WAITS: (string | null)[] = ['retry', 'circuit', 'retry_after'];

/** Offers only what the verdict says can work. */
export function DeliveryActions({ delivery }: { delivery: Delivery }) {
  const [, navigate] = useLocation();
  const { actions, arrived, next } = delivery.verdict;

  async function replay(once: Once) {
    const path = { id: delivery.endpoint_id, eventId: delivery.event_id };
    const { id } = await bodyOf(
      api.POST('/v1/webhook-endpoints/{id}/deliveries/{eventId}/replay', { params: { path }, headers: once }),
    );
    navigate(`/deliveries/${id}`);
  }

  return (
    <>
      {actions.cancel.allowed && (
        <ConfirmButton
          label="Cancel delivery"
          question="Cancel this delivery?"
          action="Stop sending it"
          run={() => bodyOf(api.POST('/v1/deliveries/{id}/cancel', byId(delivery.id)))}
          doneMessage="Delivery cancelled"
        >
          No more attempts are made, though a call that is already open may still arrive.
        </ConfirmButton>
      )}
      {actions.retry.allowed && SKIPPABLE_WAITS.includes(delivery.waiting_for) && (
        <ActionButton
          look="primary"
          run={(once) => bodyOf(api.POST('/v1/deliveries/{id}/retry', { ...byId(delivery.id), headers: once }))}
          doneMessage="It is next in the endpoint’s queue"
        >
          Retry now
        </ActionButton>
      )}
      {actions.replay.allowed && next.step === 'none' && (
        <ActionButton
          look={arrived === 'yes' ? undefined : 'primary'}
          run={replay}
          doneMessage="Replayed as a new delivery"
        >
          Replay
        </ActionButton>
      )}
      {!actions.replay.allowed && arrived !== 'yes' && <ResumeLink endpointId={delivery.endpoint_id} />}
    </>
  );
}

/** Leads to the endpoint if it is inactive and the caller may resume it. */
function ResumeLink({ endpointId }: { endpointId: string }) {
  const { isAdmin } = useCaller();
  const { data: endpoint, error } = useQuery({ ...endpointQuery(endpointId), retryOnMount: false });
  if (error || !endpoint || endpoint.status === 'active' || (endpoint.locked && !isAdmin)) return null;
  return (
    <Link href={`/endpoints/${endpointId}`} className="button primary">
      Resume the endpoint first
    </Link>
  );
}
