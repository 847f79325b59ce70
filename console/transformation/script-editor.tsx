import { use, useRef } from 'react';
import { Field } from '../forms/fields';
import { FaultContext } from '../forms/form';

/** A text area with line numbers, of which the one at fault is marked. */
export function ScriptEditor(props: {
  script: string;
  /** A refusal names a line, so it is shown only until the script is edited. */
  isAsSubmitted: boolean;
  onChange: (script: string) => void;
  lineAtFault: number | null;
}) {
  const numbers = useRef<HTMLDivElement>(null);
  const fault = use(FaultContext);
  return (
    <FaultContext value={props.isAsSubmitted ? fault : null}>
      <Field
        name="transform"
        label="JavaScript"
        hint={
          <>
            <code>webhook</code> has payload, eventType, id, occurredAt, tags, metadata, env, method, url, headers and
            cancel. There is no network, clock or randomness. To remove the script, save it empty.
          </>
        }
        control={(wiring) => (
          <div className="script-editor">
            <div ref={numbers} className="line-numbers" aria-hidden>
              {props.script.split('\n').map((_, at) => (
                <div key={at} className={at + 1 === props.lineAtFault ? 'at-fault' : undefined}>
                  {at + 1}
                </div>
              ))}
            </div>
            <textarea
              {...wiring}
              wrap="off"
              spellCheck={false}
              autoCapitalize="off"
              autoCorrect="off"
              value={props.script}
              onChange={(event) => props.onChange(event.target.value)}
              onScroll={(event) => (numbers.current!.scrollTop = event.currentTarget.scrollTop)}
            />
          </div>
        )}
      />
    </FaultContext>
  );
}
