import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { parseJson } from '../../client/raw-json';
import { api, bodyOf, Refusal } from '../api/client';
import { Code, headerLines } from '../ui/code';
import { Notice } from '../ui/notice';
import type { ChosenEvent } from './event-choice';
import { parseVariables } from './variables';

interface Draft {
  endpointId: string;
  script: string;
  /** As lines. The endpoint's own unless they have been edited. */
  variables: string | undefined;
  event: ChosenEvent | null;
}

const TYPING_PAUSE_MS = 300;

function eventOf(chosen: ChosenEvent) {
  if ('id' in chosen) return chosen.id;
  try {
    return { type: chosen.type, data: parseJson(chosen.data, { numbersAsWritten: true }) };
  } catch {
    throw new Refusal("The example's data is not valid JSON.");
  }
}

export function usePreview(draft: Draft) {
  return useQuery({
    queryKey: ['transformation-preview', draft],
    async queryFn({ signal }) {
      // A further keystroke changes the key, which aborts this.
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      signal.throwIfAborted();
      const body = {
        endpoint_id: draft.endpointId,
        transform: draft.script,
        transform_variables: draft.variables === undefined ? undefined : parseVariables(draft.variables),
        event: eventOf(draft.event!),
      };
      return bodyOf(api.POST('/v1/transformations/preview', { body, signal }));
    },
    enabled: draft.event !== null && draft.script.trim() !== '',
    placeholderData: keepPreviousData,
    retry: false,
    gcTime: 0,
  });
}

export function Preview({ query }: { query: ReturnType<typeof usePreview> }) {
  const { data, error, isPlaceholderData } = query;
  return (
    <div className="stack tight preview" aria-busy={isPlaceholderData}>
      <div role="status">
        {!data && !error && <p className="muted">Running the script…</p>}
        {error && <Notice tone="warning" title={error.message} />}
        {data?.error && <Notice tone="danger" title={data.error.message} />}
        {data?.cancel && <Notice tone="neutral" title="The script skips this event, so nothing is sent" />}
        {data?.headers && (
          <p>
            <code>{data.url ? `${data.method} ${data.url}` : 'The message'}</code>
          </p>
        )}
      </div>
      {data?.headers && (
        <>
          <Code label="Body" text={data.body!} />
          <Code label="Headers, before signing" text={headerLines(data.headers)} />
        </>
      )}
    </div>
  );
}
