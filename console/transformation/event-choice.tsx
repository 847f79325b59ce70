import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api, bodyOf } from '../api/client';
import { eventTypesQuery } from '../api/queries';
import type { Endpoint } from '../api/resources';
import { PLAIN_SAMPLE, samplesFor } from '../event-types/sample-fields';
import { SelectField, TextArea } from '../forms/fields';
import { editableJson } from '../forms/form-values';

/** A stored event, or an example whose data is JSON text that may not be valid yet. */
export type ChosenEvent = { id: string } | { type: string; data: string };

const RECENT_DELIVERIES = 20;

/** The events that the endpoint was sent lately, and the examples of the types that it receives. The first is chosen. */
export function useEventChoice(endpoint: Endpoint) {
  const query = { endpoint_id: endpoint.id, limit: RECENT_DELIVERIES };
  const deliveries = useQuery({
    queryKey: ['preview-events', query],
    queryFn: async () => (await bodyOf(api.GET('/v1/deliveries', { params: { query } }))).data,
    // New traffic must not change the event while a script is being written for it.
    staleTime: Infinity,
    gcTime: 0,
  });
  const types = useQuery(eventTypesQuery);
  const [chosenKey, choose] = useState<string>();
  const [editedData, editData] = useState<string>();

  const recent = new Map<string, { label: string; event: ChosenEvent }>();
  for (const { event_id: id, event_type, error_class } of deliveries.data?.toReversed() ?? []) {
    const label = `${event_type} (${id})${error_class === 'transform' ? ': the script failed' : ''}`;
    recent.set(`event ${id}`, { label, event: { id } });
  }
  const examples = [...samplesFor(types.data ?? [], endpoint.event_types), PLAIN_SAMPLE].map(
    ({ name, example }) =>
      [
        `example ${name}`,
        { label: name, event: { type: name, data: editedData ?? editableJson(example ?? {}) } },
      ] as const,
  );
  const groups = { 'Recent events': [...recent].toReversed(), Examples: [...new Map(examples)] };
  const options = new Map<string, { event: ChosenEvent }>(Object.values(groups).flat());
  const key = chosenKey !== undefined && options.has(chosenKey) ? chosenKey : [...options.keys()][0]!;
  const event = deliveries.isPending || types.isPending ? null : options.get(key)!.event;
  return { groups, key, event, editData, choose: (next: string) => (choose(next), editData(undefined)) };
}

export function EventChoice({ choice }: { choice: ReturnType<typeof useEventChoice> }) {
  const { groups, key, event, choose, editData } = choice;
  return (
    <div className="stack">
      <SelectField name="event" label="Preview with" value={key} onChange={({ target }) => choose(target.value)}>
        {Object.entries(groups)
          .filter(([, options]) => options.length > 0)
          .map(([group, options]) => (
            <optgroup key={group} label={group}>
              {options.map(([value, { label }]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </optgroup>
          ))}
      </SelectField>
      {event && 'data' in event && (
        <TextArea
          name="data"
          label="Data"
          rows={6}
          value={event.data}
          onChange={({ target }) => editData(target.value)}
        />
      )}
    </div>
  );
}
