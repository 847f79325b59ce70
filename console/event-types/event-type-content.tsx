import { stringifyJson } from '../../client/raw-json';
import type { EventType } from '../api/resources';
import { Code } from '../ui/code';

/** What an event of this type holds: its example and its schemas. */
export function EventTypeContent({ type }: { type: EventType }) {
  return (
    <>
      {type.archived && <p>This type is archived, and left out of the lists that customers see.</p>}
      {type.feature_flag && <p>This type has the feature flag {type.feature_flag}, and is hidden from customers.</p>}
      {type.deprecated && <p>This type is deprecated.</p>}
      {type.example != null && <Code label="Example" text={stringifyJson(type.example)} />}
      {type.schema != null && <Code label="JSON Schema" text={stringifyJson(type.schema)} />}
      {Object.entries(type.schemas ?? {}).map(([version, schema]) => (
        <Code key={version} label={`JSON Schema of version ${version}`} text={stringifyJson(schema)} />
      ))}
    </>
  );
}
