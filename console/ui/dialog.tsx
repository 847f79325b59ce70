import { createContext, use, useId, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { Icon } from './icon';

const CloseContext = createContext<(() => void) | null>(null);

/** Closes the dialog around the caller; null outside one. */
export const useCloseDialog = () => use(CloseContext);

/** A modal dialog, open for as long as it is rendered. The browser traps the focus, and gives it back. */
export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = element.current!;
    dialog.showModal();
    return () => dialog.close();
  }, []);

  return (
    <dialog ref={element} aria-labelledby={titleId} onClose={onClose}>
      <h2 id={titleId}>{title}</h2>
      <div className="stack">
        <CloseContext value={onClose}>{children}</CloseContext>
      </div>
      <button type="button" className="icon-button dismiss" aria-label="Close" onClick={onClose}>
        <Icon name="cross" />
      </button>
    </dialog>
  );
}

/** A button and the dialog that it opens. */
export function DialogButton(props: { label: ReactNode; title: string; look?: string; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className={`button ${props.look ?? ''}`} onClick={() => setOpen(true)}>
        {props.label}
      </button>
      {open && (
        <Dialog title={props.title} onClose={() => setOpen(false)}>
          {props.children}
        </Dialog>
      )}
    </>
  );
}

/** Ends a dialog that has shown its result. */
export function DoneButton() {
  const close = useCloseDialog();
  return (
    <div className="form-actions">
      <button type="button" className="button primary" autoFocus onClick={() => close?.()}>
        Done
      </button>
    </div>
  );
}
