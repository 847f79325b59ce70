import { useMutation } from '@tanstack/react-query';
import { createContext, useState, type FormEvent, type ReactNode } from 'react';
import { Refusal } from '../api/client';
import { useCloseDialog } from './dialog';
import { formValues, type FormValues } from './form-values';
import { Notice } from './notice';
import { showToast } from './toast';

interface Fault {
  message: string;
  /** The name of the control to show the message under; none for the form as a whole. */
  control?: string;
}

export const FaultContext = createContext<Fault | null>(null);

/**
 * A form whose controls are named as the API names its fields, so that a refusal appears under the one at fault.
 * With `doneMessage`, success shows it and closes the dialog around the form.
 */
export function Form(props: {
  action: string;
  submit: (values: FormValues) => Promise<unknown>;
  doneMessage?: string;
  destructive?: boolean;
  disabled?: boolean;
  /** Stands beside the submit button; in a dialog, a Cancel button unless given. */
  otherAction?: ReactNode;
  children: ReactNode;
}) {
  const closeDialog = useCloseDialog();
  const [fault, setFault] = useState<Fault | null>(null);
  const submission = useMutation({
    mutationFn: async (form: HTMLFormElement) => props.submit(formValues(new FormData(form))),
    onSuccess() {
      if (!props.doneMessage) return;
      closeDialog?.();
      showToast(props.doneMessage);
    },
    onError(error, form) {
      const control = controlAtFault(form, error);
      control?.closest('details')?.setAttribute('open', '');
      control?.focus();
      setFault({ message: error.message, control: control?.name });
    },
  });

  function onSubmit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (submission.isPending) return;
    setFault(null);
    submission.mutate(event.currentTarget);
  }

  return (
    <form
      className="stack"
      onSubmit={onSubmit}
      // The browser cannot point at a control in a closed section.
      onInvalid={(event) => (event.target as Element).closest('details')?.setAttribute('open', '')}
    >
      <FaultContext value={fault}>{props.children}</FaultContext>
      {fault && !fault.control && (
        <div role="alert">
          <Notice tone="danger" title={fault.message} />
        </div>
      )}
      <div className="form-actions">
        {props.otherAction ??
          (closeDialog && (
            <button type="button" className="button" onClick={closeDialog}>
              Cancel
            </button>
          ))}
        <button
          className={`button ${props.destructive ? 'destructive' : 'primary'}`}
          disabled={props.disabled}
          aria-disabled={submission.isPending}
        >
          {props.action}
        </button>
      </div>
    </form>
  );
}

/** The control named most nearly as the refused field: for `headers.Host` that is `headers`. */
function controlAtFault(form: HTMLFormElement, error: Error): HTMLInputElement | undefined {
  const field = error instanceof Refusal ? error.about.field : undefined;
  const controls = [...form.querySelectorAll<HTMLInputElement>('.field [name]')];
  return (
    controls.find(({ name }) => `${field}.`.startsWith(`${name}.`) || field?.startsWith(`${name}[`)) ??
    controls.find(({ name }) => name.startsWith(`${field}.`))
  );
}
