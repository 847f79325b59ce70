import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link, useLocation } from 'wouter';
import { api, bodyOf, byId } from '../api/client';
import { endpointQuery, SETTLED_MS } from '../api/queries';
import type { Endpoint } from '../api/resources';
import { endpointName } from '../endpoints/endpoint-name';
import { Checkbox, SelectField, TextArea } from '../forms/fields';
import { Form } from '../forms/form';
import { Card, Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { EventChoice, useEventChoice } from './event-choice';
import { Preview, usePreview } from './preview';
import { ScriptEditor } from './script-editor';
import { parseVariables, variableLines } from './variables';

const FIRST_SCRIPT = `function handler(webhook) {
  // Change webhook.payload, or set webhook.cancel = true to skip the event.
  return webhook;
}
`;

export function TransformationPage({ id }: { id: string }) {
  return (
    <Loaded query={useQuery({ ...endpointQuery(id), refetchOnMount: 'always' })}>
      {(endpoint) => (
        <Page
          title="Transformation"
          parent={{ label: endpointName(endpoint), href: `/endpoints/${id}` }}
          subtitle="A script that reshapes each event before it is signed and sent."
        >
          <TransformationForm endpoint={endpoint} />
        </Page>
      )}
    </Loaded>
  );
}

function TransformationForm({ endpoint }: { endpoint: Endpoint }) {
  const [, navigate] = useLocation();
  // Each follows the endpoint until it is edited, and only what was edited is saved.
  const [edited, setEdited] = useState<{ script?: string; variables?: string; enabled?: boolean }>({});
  const edit = (changes: typeof edited) => setEdited({ ...edited, ...changes });
  const script = edited.script ?? endpoint.transform ?? FIRST_SCRIPT;
  const enabled = edited.enabled ?? (endpoint.transform_enabled || !endpoint.transform);
  const readVariables = () => (edited.variables === undefined ? undefined : parseVariables(edited.variables));
  const choice = useEventChoice(endpoint);
  const preview = usePreview({ endpointId: endpoint.id, script, variables: edited.variables, event: choice.event });
  const [submitted, setSubmitted] = useState<string>();
  const back = `/endpoints/${endpoint.id}`;

  async function save() {
    setSubmitted(script);
    const transform = endpoint.transform ? edited.script : script;
    const body = { transform, transform_enabled: enabled, transform_variables: readVariables() };
    await bodyOf(api.PATCH('/v1/webhook-endpoints/{id}', { ...byId(endpoint.id), body }));
    navigate(back);
  }

  return (
    <div className="halves transformation">
      <Card title="Script">
        <Form
          action="Save"
          submit={save}
          doneMessage={script.trim() ? 'Transformation saved' : 'Transformation removed'}
          otherAction={
            <Link href={back} className="button">
              Cancel
            </Link>
          }
        >
          <ReadyMade onChoose={(chosen) => edit({ script: chosen })} />
          <ScriptEditor
            script={script}
            isAsSubmitted={script === submitted}
            onChange={(changed) => edit({ script: changed })}
            lineAtFault={preview.data?.error?.line ?? null}
          />
          <TextArea
            name="transform_variables"
            label="Variables"
            rows={2}
            hint="One NAME=value a line, for tokens and settings. The script reads them in webhook.env."
            value={edited.variables ?? variableLines(endpoint.transform_variables)}
            onChange={(event) => edit({ variables: event.target.value })}
          />
          <Checkbox
            name="transform_enabled"
            label="Run this script"
            hint="Switched off, it is kept, and events are sent as they are."
            checked={enabled}
            onChange={(event) => edit({ enabled: event.target.checked })}
          />
        </Form>
      </Card>
      <div className="stack">
        <Card title="Event">
          <EventChoice choice={choice} />
        </Card>
        <Card title="Preview">
          {script.trim() ? (
            <Preview query={preview} />
          ) : (
            <p className="muted">With no script, events are sent as they are.</p>
          )}
        </Card>
      </div>
    </div>
  );
}

function ReadyMade({ onChoose }: { onChoose: (script: string) => void }) {
  const { data: scripts = [] } = useQuery({
    queryKey: ['ready-made-scripts'],
    queryFn: async () => (await bodyOf(api.GET('/v1/transformations/ready-made'))).data,
    staleTime: SETTLED_MS,
  });
  return (
    <SelectField
      name="ready_made"
      label="Start from"
      value=""
      onChange={(event) => onChoose(scripts.find(({ id }) => id === event.target.value)!.transform)}
    >
      <option value="">Choose a ready-made script to replace the one below</option>
      {scripts.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </SelectField>
  );
}
