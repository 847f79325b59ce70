import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { showToast } from './toast';

/** A button that makes one change at once, and says how it went. */
export function ActionButton(props: {
  run: () => Promise<unknown>;
  doneMessage: string;
  look?: 'primary' | 'small';
  children: ReactNode;
}) {
  const action = useMutation({
    mutationFn: props.run,
    onSuccess: () => showToast(props.doneMessage),
    onError: (error) => showToast(error.message, 'danger'),
  });
  return (
    <button
      type="button"
      className={`button ${props.look ?? ''}`}
      aria-disabled={action.isPending}
      onClick={() => action.isPending || action.mutate()}
    >
      {props.children}
    </button>
  );
}
