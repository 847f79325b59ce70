import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import { bodyOf, api } from '../api/client';
import type { Event } from '../api/resources';
import { DeliveryTable, useDeliveries } from '../deliveries/delivery-table';
import { ConfirmButton } from '../forms/confirm-button';
import { pathWith, useFilters } from '../lists/use-filters';
import { useCaller } from '../session/caller';
import { TenantLink } from '../tenants/tenant-choice';
import { Code } from '../ui/code';
import { Copyable } from '../ui/copy';
import { Notice } from '../ui/notice';
import { Card, Facts, Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { Time } from '../ui/time';
import { ContentBadge } from './content-badge';

/** An event's id is unique only within its tenant. */
const byEvent = (id: string, tenant_id?: string) => ({ params: { path: { id }, query: { tenant_id } } });

export function EventPage({ id }: { id: string }) {
  const { isStaff, mayWrite, portal } = useCaller();
  const { tenant_id } = useFilters('tenant_id').values;
  const query = useQuery({
    queryKey: ['event', id, tenant_id],
    queryFn: () => bodyOf(api.GET('/v1/events/{id}', byEvent(id, tenant_id))),
  });
  return (
    <Loaded query={query}>
      {(event) => (
        <Page
          title={event.type}
          parent={{ label: 'Events', href: '/events' }}
          badge={<ContentBadge event={event} />}
          actions={mayWrite && !portal && event.content === 'present' && <EraseButton event={event} />}
        >
          <Card title="Deliveries" flush>
            <Deliveries event={event} />
          </Card>
          <div className="with-aside">
            <Content event={event} />
            <Card title="Details">
              <Facts
                facts={{
                  Id: <Copyable text={event.id} />,
                  Tenant: isStaff && <TenantLink id={event.tenant_id} />,
                  Tags: event.tags.length > 0 && <TagLinks event={event} />,
                  Occurred: <Time at={event.occurred_at} />,
                  Published: <Time at={event.created_at} />,
                  'Ordering key': event.ordering_key && <code>{event.ordering_key}</code>,
                }}
              />
            </Card>
          </div>
        </Page>
      )}
    </Loaded>
  );
}

function TagLinks({ event: { tags, tenant_id } }: { event: Event }) {
  return (
    <span className="chips">
      {tags.map((tag) => (
        <Link key={tag} href={pathWith('/events', { tag, tenant_id })}>
          <code>{tag}</code>
        </Link>
      ))}
    </span>
  );
}

function Deliveries({ event }: { event: Event }) {
  const list = useDeliveries({ event_id: event.id, tenant_id: event.tenant_id });
  const empty = <Empty title="No deliveries">No endpoint matched this event when it was published.</Empty>;
  return <DeliveryTable list={list} within="event" empty={empty} />;
}

function Content({ event }: { event: Event }) {
  const text = useQuery({
    queryKey: ['event-content', event.id, event.tenant_id],
    queryFn: () =>
      bodyOf(api.GET('/v1/events/{id}/content', { ...byEvent(event.id, event.tenant_id), parseAs: 'text' })),
    enabled: event.content === 'present',
  });
  if (event.content === 'erased') return <Notice tone="neutral" title="This event’s data was erased" />;
  if (event.content === 'withheld') {
    return (
      <Notice tone="neutral" title="This event’s data is withheld">
        <p>It holds personal data, which none of your endpoints may receive.</p>
      </Notice>
    );
  }
  return (
    <div className="stack">
      <Loaded query={text}>{(data) => <Code label="Data" text={data} />}</Loaded>
    </div>
  );
}

function EraseButton({ event }: { event: Event }) {
  return (
    <ConfirmButton
      label="Erase data"
      question="Erase this event’s data?"
      action="Erase"
      run={() => bodyOf(api.DELETE('/v1/events/{id}/content', byEvent(event.id, event.tenant_id)))}
      doneMessage="Data erased"
    >
      Its data and the bodies of the receivers’ responses are erased, and its pending deliveries are cancelled. It can
      never be replayed.
    </ConfirmButton>
  );
}
