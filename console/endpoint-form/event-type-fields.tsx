import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { eventTypesQuery } from '../api/queries';
import type { EventType } from '../api/resources';
import { Checkbox, ListField, Options, SelectField } from '../forms/fields';

/** Which events an endpoint receives: all, or those ticked in the catalogue and any patterns that are typed. */
export function EventTypeFields({ initial }: { initial: string[] | null }) {
  const catalogue = useQuery(eventTypesQuery);
  const [receives, setReceives] = useState(initial ? 'chosen' : 'all');
  return (
    <>
      <SelectField
        name="event_types.receives"
        label="Receives"
        value={receives}
        onChange={(event) => setReceives(event.target.value)}
      >
        <Options labels={{ all: 'All events', chosen: 'Chosen event types' }} />
      </SelectField>
      {/* Without the catalogue every type is in the text field, so saving meanwhile loses none. */}
      {receives === 'chosen' && (
        <Choices key={String(!catalogue.data)} types={catalogue.data ?? []} initial={initial ?? []} />
      )}
    </>
  );
}

function Choices({ types, initial }: { types: EventType[]; initial: string[] }) {
  const patterns = initial.filter((pattern) => !types.some((type) => type.name === pattern));
  return (
    <>
      {types.length > 0 && (
        <div role="group" aria-label="Event types" className="choices">
          {types.map(({ name, description }) => (
            <Checkbox
              key={name}
              name="event_types.ticked"
              value={name}
              label={name}
              hint={description}
              defaultChecked={initial.includes(name)}
            />
          ))}
        </div>
      )}
      <ListField
        name="event_types"
        label={types.length > 0 ? 'Other types and patterns' : 'Types and patterns'}
        placeholder="invoice.*, order.shipped"
        initial={patterns}
      />
    </>
  );
}
