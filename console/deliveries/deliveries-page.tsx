import { EndpointLink } from '../endpoints/endpoint-name';
import { EventTypeFilter } from '../event-types/event-type-filter';
import { ClearFilters, FilterTag, Segments, SelectFilter, TextFilter } from '../lists/filters';
import { periodOf, TimeFilter } from '../lists/time-filter';
import { useFilters } from '../lists/use-filters';
import { TenantFilter } from '../tenants/tenant-choice';
import { Card, Page } from '../ui/page';
import { Empty } from '../ui/states';
import { CAUSE_LABELS } from '../words/outcomes';
import { DELIVERY_STATUSES, DeliveryTable, useDeliveries } from './delivery-table';

export function DeliveriesPage() {
  const filters = useFilters(
    'status',
    'error_class',
    'event_type',
    'tag',
    'tenant_id',
    'endpoint_id',
    'event_id',
    'since',
    'until',
  );
  const { endpoint_id, event_id } = filters.values;
  const list = useDeliveries({ ...filters.values, ...periodOf(filters.values) });
  const empty = filters.anyChosen ? (
    <Empty title="No delivery matches these filters" />
  ) : (
    <Empty title="No deliveries yet">They appear here as events are published.</Empty>
  );

  return (
    <Page title="Deliveries" subtitle="Each is one event on its way to one endpoint.">
      <div className="toolbar">
        <Segments
          label="Status"
          labels={{ ...DELIVERY_STATUSES, undelivered: 'Undelivered', cancelled: 'Cancelled' }}
          {...filters.bind('status')}
        />
        <SelectFilter label="Cause" any="Any cause" labels={CAUSE_LABELS} {...filters.bind('error_class')} />
        <EventTypeFilter {...filters.bind('event_type')} />
        <TextFilter label="Tag" {...filters.bind('tag')} />
        <TenantFilter {...filters.bind('tenant_id')} />
        <TimeFilter since={filters.bind('since')} until={filters.bind('until')} />
        {endpoint_id && (
          <FilterTag label="Endpoint" {...filters.bind('endpoint_id')}>
            <EndpointLink id={endpoint_id} />
          </FilterTag>
        )}
        {event_id && (
          <FilterTag label="Event" {...filters.bind('event_id')}>
            {event_id}
          </FilterTag>
        )}
        <ClearFilters filters={filters} />
      </div>
      <Card flush>
        <DeliveryTable list={list} empty={empty} />
      </Card>
    </Page>
  );
}
