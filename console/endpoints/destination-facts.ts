import type { Endpoint } from '../api/resources';
import type { DestinationField, DestinationValues } from '../endpoint-form/destination-kind';
import { DESTINATION_KINDS } from '../endpoint-form/destination-kinds';

function factsOf(fields: DestinationField[], values: DestinationValues): [string, string][] {
  return fields.flatMap(({ name, title, control, fields: inner }): [string, string][] => {
    const value = values[name];
    if (!value || control === 'secret') return [];
    if (inner) return factsOf(inner, value as DestinationValues);
    return [[title, value === true ? 'Yes' : [value].flat().join(', ')]];
  });
}

/** The kind of the endpoint's destination and its settings, by their titles. None for an endpoint with a URL. */
export function destinationFacts({ destination }: Endpoint): Record<string, string> {
  const kind = DESTINATION_KINDS.find(({ type }) => type === destination?.type);
  return kind ? { Destination: kind.title, ...Object.fromEntries(factsOf(kind.fields, destination!)) } : {};
}
