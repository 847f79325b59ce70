import { useMutation } from '@tanstack/react-query';
import { useRef, type ReactNode } from 'react';
import { newOnce, type Once } from '../api/idempotency';
import { showToast } from '../ui/toast';

/** A button that makes one change at once, and says how it went. */
export function ActionButton(props: {
  /** `once` stays the same until the change has succeeded, so pressing again after a lost response repeats nothing. */
  run: (once: Once) => Promise<unknown>;
  doneMessage: string;
  look?: 'primary' | 'small';
  children: ReactNode;
}) {
  const once = useRef<Once>(null);
  const action = useMutation({
    mutationFn: () => props.run((once.current ??= newOnce())),
    onSuccess() {
      once.current = null;
      showToast(props.doneMessage);
    },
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
