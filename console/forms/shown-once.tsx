import { useEffect, useState, type ReactNode } from 'react';
import { Code } from '../ui/code';
import { Dialog, DoneButton } from '../ui/dialog';

interface Issued {
  title: string;
  label: string;
  text: string;
  note: ReactNode;
  /** How to use it, shown below it. */
  help?: ReactNode;
}

let display: (issued: Issued) => void = () => {};

/** Shows what the API gives only once, such as a new key, even if the form that asked for it has been closed or left. */
export const showOnce = (issued: Issued) => display(issued);

export function ShownOnce() {
  const [waiting, setWaiting] = useState<Issued[]>([]);
  useEffect(() => {
    display = (issued) => setWaiting((earlier) => [...earlier, issued]);
  }, []);

  const [issued] = waiting;
  if (!issued) return null;
  return (
    <Dialog
      key={issued.text}
      title={issued.title}
      onClose={() => setWaiting((all) => all.filter((it) => it !== issued))}
    >
      {issued.note}
      <Code label={issued.label} text={issued.text} />
      {issued.help}
      <DoneButton />
    </Dialog>
  );
}
