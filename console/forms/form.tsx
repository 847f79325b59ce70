import { useMutation } from '@tanstack/react-query';
import { createContext, useRef, useState, type FormEvent, type ReactNode } from 'react';
import { useCloseDialog } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { showToast } from '../ui/toast';
import { faultOf, type Fault } from './form-fault';
import type { FormValues } from './form-values';
import { useFormContent } from './use-form-content';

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
  const content = useFormContent();
  const [fault, setFault] = useState<Fault | null>(null);
  // Set at once, whereas `isPending` waits for the next render.
  const isSubmitting = useRef(false);
  const submission = useMutation({
    mutationFn: async ({ values }: { form: HTMLFormElement; values: FormValues }) => props.submit(values),
    onSuccess() {
      if (!props.doneMessage) return;
      closeDialog?.();
      showToast(props.doneMessage);
    },
    onError(error, { form }) {
      const found = faultOf(form, error);
      if (!form.isConnected) return showToast(found.message, 'danger');
      found.control?.closest('details')?.setAttribute('open', '');
      found.control?.focus();
      setFault(found);
    },
    onSettled: () => void (isSubmitting.current = false),
  });

  function onSubmit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (isSubmitting.current) return;
    isSubmitting.current = true;
    setFault(null);
    submission.mutate({ form: event.currentTarget, values: content.read() });
  }

  return (
    <form
      {...content.formProps}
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
