import { useEffect, useRef, type ChangeEvent } from 'react';
import { newOnce, type Once } from '../api/idempotency';
import { formValues } from './form-values';

/** Follows what the user does in a form, so that a submission knows what was edited and whether it is a repeat. */
export function useFormContent() {
  const ref = useRef<HTMLFormElement>(null);
  const initial = useRef(new FormData());
  const touched = useRef(new Set<string>());
  const onceByContent = useRef(new Map<string, Once>());

  useEffect(() => {
    initial.current = new FormData(ref.current!);
  }, []);

  function read() {
    const data = new FormData(ref.current!);
    const differs = (name: string) =>
      JSON.stringify(data.getAll(name)) !== JSON.stringify(initial.current.getAll(name));
    const content = JSON.stringify([...data]);
    if (!onceByContent.current.has(content)) onceByContent.current.set(content, newOnce());
    return formValues(data, [...touched.current].filter(differs), onceByContent.current.get(content)!);
  }

  const onChange = ({ target }: ChangeEvent<HTMLFormElement>) => void touched.current.add(target.name);
  return { read, formProps: { ref, onChange } };
}
