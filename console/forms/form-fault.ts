import { Refusal } from '../api/client';

export interface Fault {
  message: string;
  /** The control to show the message under; none for the form as a whole. */
  control?: HTMLInputElement;
}

/** Where in a form a refusal belongs, and its message with the form's labels in place of the API's field names. */
export function faultOf(form: HTMLFormElement, error: Error): Fault {
  const field = error instanceof Refusal ? error.about.field : undefined;
  const controls = [...form.querySelectorAll<HTMLInputElement>('.field [name]')];
  // For `headers.Host` that is `headers`, and for `rate_limit` its first part.
  const control =
    controls.find(({ name }) => `${field}.`.startsWith(`${name}.`) || field?.startsWith(`${name}[`)) ??
    controls.find(({ name }) => name.startsWith(`${field}.`));

  // A sentence such as "GET /v1/policies lists them" is advice for programs.
  let message = error.message.replace(/ (GET|POST|PUT|PATCH|DELETE) \/v1\/\S+ [^.]*\./g, '');
  if (control && message.startsWith(`${field}: `)) {
    const detail = message.slice(`${field}: `.length);
    const subject = subjectOf(control, field!);
    message = /^[a-z]/.test(detail) ? `${subject} ${detail}` : `${subject}: ${detail}`;
  }
  for (const other of controls.filter(({ name }) => /[_.]/.test(name))) {
    message = message.replaceAll(` ${other.name} `, ` “${labelOf(other)}” `);
  }
  return { message: /[.?!]$/.test(message) ? message : `${message}.`, control };
}

/** "Metadata" for the label "Metadata, as JSON". */
const labelOf = (control: HTMLInputElement) => control.labels?.[0]?.textContent?.split(',')[0] ?? control.name;

/** The label, and the part of its content that is at fault: "Headers: Host", or "Scopes: item 2". */
function subjectOf(control: HTMLInputElement, field: string): string {
  const part = field
    .slice(control.name.length)
    .replace(/^\./, '')
    .replace(/^\[(\d+)\]$/, (_, index) => `item ${Number(index) + 1}`);
  return part ? `${labelOf(control)}: ${part}` : labelOf(control);
}
