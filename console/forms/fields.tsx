import { use, useId, useState, type ComponentProps, type ReactNode } from 'react';
import { Chips } from '../ui/badge';
import { FaultContext } from './form';
import { parseList } from './form-values';

interface Labelled {
  name: string;
  label: string;
  hint?: ReactNode;
}

interface Wiring {
  id: string;
  name: string;
  'aria-invalid': boolean;
  'aria-describedby': string;
}

/** Ties a control to its label, its hint and, when the form was refused for it, the reason. */
export function Field({ name, label, hint, control }: Labelled & { control: (wiring: Wiring) => ReactNode }) {
  const id = useId();
  const fault = use(FaultContext);
  const atFault = fault?.control?.name === name;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, name, 'aria-invalid': atFault, 'aria-describedby': `${id}-notes` })}
      <div id={`${id}-notes`} className="field-notes">
        {atFault && (
          <p role="alert" className="fault">
            {fault.message}
          </p>
        )}
        {hint && <p>{hint}</p>}
      </div>
    </div>
  );
}

export function TextField({ name, label, hint, ...input }: Labelled & ComponentProps<'input'>) {
  return (
    <Field
      {...{ name, label, hint }}
      control={(wiring) => <input autoComplete="off" spellCheck={false} {...input} {...wiring} />}
    />
  );
}

export function TextArea({ name, label, hint, ...area }: Labelled & ComponentProps<'textarea'>) {
  return (
    <Field
      {...{ name, label, hint }}
      control={(wiring) => <textarea rows={3} spellCheck={false} {...area} {...wiring} />}
    />
  );
}

/** Prose, which may have several lines. It grows with its text. */
export const ProseField = (props: Labelled & ComponentProps<'textarea'>) => (
  <TextArea rows={1} className="prose" spellCheck {...props} />
);

/** Several values, which may hold spaces. Once it is edited, it shows how its text is read. */
export function ListField({ initial, hint, ...area }: Labelled & ComponentProps<'textarea'> & { initial: string[] }) {
  const [values, setValues] = useState<string[]>([]);
  return (
    <TextArea
      {...area}
      rows={1}
      className="prose"
      defaultValue={initial.join('\n')}
      onChange={(event) => setValues(parseList(event.target.value, initial))}
      hint={
        <>
          {hint} Separate them with commas or new lines.{' '}
          {values.length > 0 && (
            <span className="read-as">
              Read as <Chips values={values} />
            </span>
          )}
        </>
      }
    />
  );
}

export function SelectField({ name, label, hint, ...select }: Labelled & ComponentProps<'select'>) {
  return <Field {...{ name, label, hint }} control={(wiring) => <select {...select} {...wiring} />} />;
}

export function Checkbox({ label, hint, ...input }: Labelled & ComponentProps<'input'>) {
  return (
    <label className="check">
      <input type="checkbox" {...input} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

/** The options of a select, from each value to its label. */
export function Options({ labels }: { labels: Record<string, string> }) {
  return Object.entries(labels).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

/** A part of a form that most people can leave closed. */
export function Section(props: { title: string; summary: string; inUse?: boolean; children: ReactNode }) {
  return (
    <details className="card section" open={props.inUse}>
      <summary>
        <strong>{props.title}</strong> <span className="muted">{props.summary}</span>
      </summary>
      <div className="stack">{props.children}</div>
    </details>
  );
}
