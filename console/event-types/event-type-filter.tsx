import { useQuery } from '@tanstack/react-query';
import { eventTypesQuery } from '../api/queries';
import { TextFilter, type Bound } from '../lists/filters';

/** Suggests the catalogue, but takes any text: types need not be declared. */
export function EventTypeFilter(bound: Bound) {
  const names = useQuery(eventTypesQuery).data?.map((type) => type.name);
  return <TextFilter label="Event type" suggestions={names} {...bound} />;
}
