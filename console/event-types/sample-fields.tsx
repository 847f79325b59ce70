import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { eventTypesQuery } from '../api/queries';
import type { EventType } from '../api/resources';
import { SelectField, TextArea, TextField } from '../forms/fields';
import { editableJson } from '../forms/form-values';
import { Loaded } from '../ui/states';

export const PLAIN_SAMPLE = { name: 'webhook.test', example: { test: true } };

/** The fields `type` and `data` of an event, filled from the example of a catalogued type that `patterns` allow. */
export function SampleFields({ patterns }: { patterns?: string[] | null }) {
  return (
    <Loaded query={useQuery(eventTypesQuery)}>{(types) => <Fields samples={samplesFor(types, patterns)} />}</Loaded>
  );
}

/** Until the catalogue has loaded there are no fields, and so nothing to submit. */
export const useHasSampleFields = () => useQuery(eventTypesQuery).data !== undefined;

const covers = (pattern: string, type: string) =>
  pattern.endsWith('*') ? type.startsWith(pattern.slice(0, -1)) : pattern === type;

export const samplesFor = (types: EventType[], patterns?: string[] | null) =>
  types.filter(({ name }) => !patterns || patterns.some((pattern) => covers(pattern, name)));

function Fields({ samples }: { samples: { name: string; example?: unknown }[] }) {
  const [sample, setSample] = useState(samples[0] ?? PLAIN_SAMPLE);
  const choose = (name: string) => setSample(samples.find((other) => other.name === name) ?? PLAIN_SAMPLE);
  return (
    <>
      {samples.length > 0 && (
        <SelectField name="sample" label="Example" onChange={(event) => choose(event.target.value)}>
          {samples.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
          <option value="">Another type</option>
        </SelectField>
      )}
      {sample === PLAIN_SAMPLE ? (
        <TextField name="type" label="Event type" required defaultValue={sample.name} />
      ) : (
        <input type="hidden" name="type" value={sample.name} />
      )}
      <TextArea
        key={sample.name}
        name="data"
        label="Data"
        rows={8}
        required
        defaultValue={editableJson(sample.example ?? {})}
      />
    </>
  );
}
