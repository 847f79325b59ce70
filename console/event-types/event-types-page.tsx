import { useQuery } from '@tanstack/react-query';
import { Link, useLocation } from 'wouter';
import { bodyOf, api, byName } from '../api/client';
import { eventTypesQuery } from '../api/queries';
import type { EventType } from '../api/resources';
import { ConfirmButton } from '../forms/confirm-button';
import { ProseField, TextArea, TextField } from '../forms/fields';
import { Form } from '../forms/form';
import { editableJson, type FormValues } from '../forms/form-values';
import { showOnce } from '../forms/shown-once';
import { NamedItems } from '../lists/named-items';
import { pathWith } from '../lists/use-filters';
import { useCaller } from '../session/caller';
import { DialogButton } from '../ui/dialog';
import { Card, Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { EventTypeContent } from './event-type-content';

export function EventTypesPage() {
  const { isAdmin } = useCaller();
  return (
    <Page
      title="Event types"
      subtitle="What an endpoint can receive, and what each event holds."
      actions={
        isAdmin && (
          <DialogButton label="Add event type" title="Add an event type" look="primary">
            <EventTypeForm />
          </DialogButton>
        )
      }
    >
      <Loaded query={useQuery(eventTypesQuery)}>
        {(types) =>
          types.length === 0 ? (
            <Card flush>
              <Empty title="No event types are described yet">Events of any type are sent all the same.</Empty>
            </Card>
          ) : (
            <NamedItems label="Event types" items={types} summary={(type) => type.description}>
              {(type) => <EventTypeDetail type={type} />}
            </NamedItems>
          )
        }
      </Loaded>
    </Page>
  );
}

function EventTypeDetail({ type }: { type: EventType }) {
  const { isAdmin } = useCaller();
  const changes = (
    <>
      <ConfirmButton
        small
        label="Delete"
        question={`Delete ${type.name}?`}
        action="Delete event type"
        run={() => bodyOf(api.DELETE('/v1/event-types/{name}', byName(type.name)))}
        doneMessage="Event type deleted"
      >
        It leaves the catalogue. Events of this type can still be published, and are no longer checked against a schema.
      </ConfirmButton>
      <DialogButton label="Edit" title={`Edit ${type.name}`} look="small">
        <EventTypeForm type={type} />
      </DialogButton>
    </>
  );
  return (
    <Card title={type.name} actions={isAdmin && changes}>
      <div className="stack">
        <p className="lines">
          {type.description} <Link href={pathWith('/events', { type: type.name })}>See recent events</Link>
        </p>
        <EventTypeContent type={type} />
      </div>
    </Card>
  );
}

function EventTypeForm({ type }: { type?: EventType }) {
  const [, navigate] = useLocation();
  async function submit(values: FormValues) {
    const name = type?.name ?? values.text('name');
    const body = {
      description: values.isEdited('description') ? values.text('description') : type?.description,
      example: values.json('example'),
      schema: values.json<Record<string, unknown>>('schema'),
    };
    const { not_enforced } = await bodyOf(api.PUT('/v1/event-types/{name}', { ...byName(name), body }));
    if (not_enforced.length > 0) {
      const text = not_enforced.map(({ field, reason }) => `${field}: ${reason}`).join('\n');
      const note = <p>The event type was saved, but events are not checked against these parts of its schema.</p>;
      showOnce({ title: `${name} is checked in part`, label: 'Not checked', text, note });
    }
    navigate(pathWith('/event-types', { name }));
  }
  return (
    <Form action="Save" submit={submit} doneMessage="Event type saved">
      {!type && (
        <TextField
          name="name"
          label="Name"
          placeholder="invoice.paid"
          hint="A type with this name is replaced."
          required
        />
      )}
      <ProseField name="description" label="Description" defaultValue={type?.description} />
      <TextArea
        name="example"
        label="Example"
        rows={6}
        defaultValue={editableJson(type?.example)}
        hint="JSON. Test sends use it."
      />
      <TextArea
        name="schema"
        label="JSON Schema"
        rows={6}
        defaultValue={editableJson(type?.schema)}
        hint="Optional. An event whose data breaks it is refused."
      />
    </Form>
  );
}
