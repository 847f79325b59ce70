import { stringifyJson } from '../../client/raw-json';
import type { EventType } from '../api/resources';
import { Code } from '../ui/code';

/** What an event of this type holds: its example and its schema. */
export function EventTypeContent({ type }: { type: EventType }) {
  return (
    <>
      {type.example != null && <Code label="Example" text={stringifyJson(type.example)} />}
      {type.schema != null && <Code label="JSON Schema" text={stringifyJson(type.schema)} />}
    </>
  );
}
