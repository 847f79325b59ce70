import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { bodyOf, api } from '../api/client';
import type { Delivery, QueryOf } from '../api/resources';
import { useList, type List } from '../api/use-list';
import { EndpointLink } from '../endpoints/endpoint-name';
import { ListTable } from '../lists/table';
import { useCaller } from '../session/caller';
import { TenantLink } from '../tenants/tenant-choice';
import { Time } from '../ui/time';
import { outcomeOf } from '../words/outcomes';
import { formatLatency } from '../words/quantities';
import { DeliveryBadge } from './delivery-badge';
import { NextStep } from './next-step';

type Query = QueryOf<'/v1/deliveries'>;

export const DELIVERY_STATUSES = { '': 'All', delivered: 'Delivered', pending: 'Pending', missed: 'Still missing' };

/** Takes any text for a filter, as the address may hold it: the API says what is wrong with a bad one. */
export const useDeliveries = (query: { [Name in keyof Query]: Query[Name] | string }) =>
  useList(['deliveries', query], (cursor) =>
    bodyOf(api.GET('/v1/deliveries', { params: { query: { ...(query as Query), cursor } } })),
  );

/** `within` names what all the rows share, which then needs no column. */
export function DeliveryTable(props: { list: List<Delivery>; within?: 'endpoint' | 'event'; empty: ReactNode }) {
  const { isStaff } = useCaller();
  return (
    <ListTable
      label="Deliveries"
      list={props.list}
      empty={props.empty}
      columns={[
        { header: 'Status', cell: (delivery) => <DeliveryBadge delivery={delivery} /> },
        {
          header: 'Event',
          traits: ['fill'],
          cell: (delivery) => (
            <>
              <Link href={`/deliveries/${delivery.id}`} className="row-link">
                {delivery.event_type}
              </Link>
              {delivery.replay_of && <span className="muted"> · replay</span>}
              <span className="second-line stand-in">
                <Outcome delivery={delivery} />
              </span>
            </>
          ),
        },
        props.within !== 'endpoint' && {
          header: 'Endpoint',
          traits: props.within ? ['fill'] : ['fill', 'minor'],
          cell: (delivery) => <EndpointLink id={delivery.endpoint_id} />,
        },
        isStaff &&
          !props.within && {
            header: 'Tenant',
            traits: ['spare'],
            cell: (delivery) => <TenantLink id={delivery.tenant_id} />,
          },
        { header: 'Outcome', traits: ['minor'], cell: (delivery) => <Outcome delivery={delivery} /> },
        {
          header: 'Attempts',
          traits: ['end', props.within ? 'minor' : 'spare'],
          cell: (delivery) => delivery.attempt_count,
        },
        { header: 'Created', traits: ['end'], cell: (delivery) => <Time at={delivery.created_at} /> },
      ]}
    />
  );
}

/** The last response, then what follows it: the next step, or how long a successful call took. */
function Outcome({ delivery }: { delivery: Delivery }) {
  const { status, duration_ms, verdict } = delivery;
  const outcome = outcomeOf(delivery);
  const next =
    status === 'delivered'
      ? formatLatency(duration_ms)
      : verdict.next.step !== 'none' && <NextStep delivery={delivery} />;
  return (
    <>
      {outcome}
      {next && (
        <span className={status === 'delivered' ? 'muted' : 'second-line'}>
          {' '}
          {status === 'delivered' && '· '}
          {next}
        </span>
      )}
    </>
  );
}
