import { Link } from 'wouter';
import { bodyOf, api } from '../api/client';
import { useList } from '../api/use-list';
import { EventTypeFilter } from '../event-types/event-type-filter';
import { ClearFilters, TextFilter } from '../lists/filters';
import { ListTable } from '../lists/table';
import { useFilters } from '../lists/use-filters';
import { useCaller } from '../session/caller';
import { eventPath } from '../shell/paths';
import { TenantFilter, TenantLink } from '../tenants/tenant-choice';
import { Card, Page } from '../ui/page';
import { Empty } from '../ui/states';
import { Time } from '../ui/time';
import { ContentBadge } from './content-badge';
import { PublishButton } from './publish-button';

export function EventsPage() {
  const { isAdmin, isStaff } = useCaller();
  const filters = useFilters('type', 'tag', 'tenant_id');
  const list = useList(['events', filters.values], (cursor) =>
    bodyOf(api.GET('/v1/events', { params: { query: { ...filters.values, include_data: false, cursor } } })),
  );
  return (
    <Page
      title="Events"
      subtitle="Each is published once, and makes a delivery for every endpoint that it matches."
      actions={isAdmin && <PublishButton tenantId={filters.values.tenant_id} />}
    >
      <div className="toolbar">
        <EventTypeFilter {...filters.bind('type')} />
        <TextFilter label="Tag" {...filters.bind('tag')} />
        <TenantFilter {...filters.bind('tenant_id')} />
        <ClearFilters filters={filters} />
      </div>
      <Card flush>
        <ListTable
          label="Events"
          list={list}
          empty={<Empty title={filters.anyChosen ? 'No event matches these filters' : 'No events yet'} />}
          columns={[
            {
              header: 'Type',
              traits: ['fill'],
              cell: (event) => (
                <>
                  <Link href={eventPath(event.id, event.tenant_id)} className="row-link">
                    {event.type}
                  </Link>{' '}
                  <ContentBadge event={event} />
                  {event.tags.length > 0 && <span className="second-line">{event.tags.join(', ')}</span>}
                </>
              ),
            },
            { header: 'Id', traits: ['fill', 'minor'], cell: (event) => <code className="muted">{event.id}</code> },
            isStaff && { header: 'Tenant', traits: ['minor'], cell: (event) => <TenantLink id={event.tenant_id} /> },
            { header: 'Published', traits: ['end'], cell: (event) => <Time at={event.created_at} /> },
          ]}
        />
      </Card>
    </Page>
  );
}
