import type { ReactNode } from 'react';
import { DialogButton } from '../ui/dialog';
import { Form } from './form';

/** A button for what cannot be undone: it first says what will happen. */
export function ConfirmButton(props: {
  label: string;
  question: string;
  action: string;
  run: () => Promise<unknown>;
  doneMessage: string;
  small?: boolean;
  children: ReactNode;
}) {
  return (
    <DialogButton label={props.label} title={props.question} look={props.small ? 'small wary' : 'wary'}>
      <Form action={props.action} destructive submit={() => props.run()} doneMessage={props.doneMessage}>
        <p>{props.children}</p>
      </Form>
    </DialogButton>
  );
}
