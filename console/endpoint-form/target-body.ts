import type { BodyOf, Endpoint } from '../api/resources';
import type { FormValues } from '../forms/form-values';
import type { DestinationField, DestinationValues } from './destination-kind';
import { DESTINATION_KINDS } from './destination-kinds';

type Target = Pick<BodyOf<'/v1/webhook-endpoints/{id}', 'patch'>, 'url' | 'destination' | 'oauth2'>;

/** The `url` or the `destination` that the form gives. */
export function targetOf(values: FormValues, before?: Endpoint): Target {
  const kind = DESTINATION_KINDS.find(({ type }) => type === values.text('target'));
  if (!kind) return { url: values.text('url') };
  const stored = before?.destination?.type === kind.type ? before.destination : undefined;
  const destination = { type: kind.type, ...readFields(values, kind.fields, 'destination', stored) };
  // OAuth2 is only for a URL, and its fields have left the form.
  return { destination: destination as Target['destination'], ...(before?.oauth2 && { oauth2: null }) };
}

/** Blank fields are left out, but a blank secret keeps the stored one, for which `stored` has a mask. */
function readFields(values: FormValues, fields: DestinationField[], path: string, stored?: DestinationValues | null) {
  function read({ name, control, fields: inner }: DestinationField): unknown {
    const controlName = `${path}.${name}`;
    switch (control) {
      case 'group': {
        const isBlank = Object.keys(readFields(values, inner!, controlName)).length === 0;
        return isBlank ? undefined : readFields(values, inner!, controlName, stored?.[name] as DestinationValues);
      }
      case 'boolean':
        return values.checked(controlName) || undefined;
      case 'list':
        return values.optional(controlName) && values.list(controlName);
      case 'secret':
        return values.optional(controlName) ?? stored?.[name];
      default:
        return values.optional(controlName);
    }
  }
  const entries: [string, unknown][] = fields.map((field) => [field.name, read(field)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
