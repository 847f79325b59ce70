import type { Endpoint } from '../api/resources';
import { Checkbox, ListField, Options, SelectField, TextField } from '../forms/fields';
import { useCaller } from '../session/caller';
import type { DestinationField, DestinationValues } from './destination-kind';
import { DESTINATION_KINDS } from './destination-kinds';

const TARGETS = {
  url: 'A URL',
  ...Object.fromEntries(DESTINATION_KINDS.map(({ type, title }) => [type, title])),
};

interface Props {
  /** Absent for a new endpoint. */
  endpoint?: Endpoint;
  /** `url`, or a type of destination. */
  target: string;
  onChoose(target: string): void;
}

/** Where the endpoint's messages go: a URL, or a destination with the fields of its kind. */
export function TargetFields({ endpoint, target, onChoose }: Props) {
  const { isAdmin } = useCaller();
  const kind = DESTINATION_KINDS.find(({ type }) => type === target);
  const stored = endpoint?.destination?.type === target ? endpoint.destination : undefined;
  const losesPii =
    endpoint?.pii_enabled &&
    !isAdmin &&
    `Events with personal data stop when the ${kind ? 'destination' : 'URL'} changes, until the sender allows them again.`;
  return (
    <>
      <SelectField
        name="target"
        label="Send to"
        value={target}
        onChange={(event) => onChoose(event.target.value)}
        hint={kind && [kind.description, losesPii].filter(Boolean).join(' ')}
      >
        <Options labels={TARGETS} />
      </SelectField>
      {kind ? (
        <Fields key={target} fields={kind.fields} path="destination" stored={stored} isOptional={false} />
      ) : (
        <TextField
          name="url"
          label="URL"
          inputMode="url"
          required
          placeholder="https://example.com/webhooks"
          defaultValue={endpoint?.url ?? undefined}
          hint={losesPii}
        />
      )}
    </>
  );
}

interface Group {
  path: string;
  stored: DestinationValues | null | undefined;
  /** Whether the whole group may be left blank. */
  isOptional: boolean;
}

function Fields({ fields, ...group }: Group & { fields: DestinationField[] }) {
  return fields.map((field) => <Control key={field.name} field={field} {...group} />);
}

const withCode = (text: string) => text.split('`').map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));

function Control({ field, path, stored, isOptional }: Group & { field: DestinationField }) {
  const value = stored?.[field.name];
  const hint = withCode(field.description);
  const labelled = { name: `${path}.${field.name}`, label: field.title, hint };
  const required = field.isRequired && !isOptional;
  const placeholder = field.example ?? (field.isRequired ? undefined : 'Optional');
  switch (field.control) {
    case 'group':
      return (
        <div role="group" aria-label={field.title} className="stack">
          <p>
            <strong>{field.title}</strong>{' '}
            <span className="muted">
              {hint} {!field.isRequired && 'Leave these blank for none.'}
            </span>
          </p>
          <Fields
            fields={field.fields!}
            path={labelled.name}
            stored={value as Group['stored']}
            isOptional={!required}
          />
        </div>
      );
    case 'boolean':
      return <Checkbox {...labelled} defaultChecked={value === true} />;
    case 'list':
      return <ListField {...labelled} {...{ required, placeholder }} initial={(value as string[]) ?? []} />;
    case 'choice':
      return (
        <SelectField {...labelled} required={required} defaultValue={(value as string) ?? ''}>
          <Options labels={{ '': 'Not set', ...Object.fromEntries(field.choices!.map((it) => [it, it])) }} />
        </SelectField>
      );
    case 'secret':
      return (
        <TextField
          {...labelled}
          type="password"
          autoComplete="new-password"
          required={required && !value}
          placeholder={value ? 'Unchanged' : undefined}
        />
      );
    case 'text':
      return (
        <TextField
          {...labelled}
          {...{ required, placeholder }}
          defaultValue={(value as string) ?? ''}
          hint={field.holdsPassword && value ? <>{hint} Leave *** in place to keep the password.</> : hint}
        />
      );
  }
}
