import { useMemo, useState } from 'react';
import { colourJson, indentJson } from '../words/json-tokens';
import { CopyButton } from './copy';

/** Past this, indenting and colouring would hold the page up. */
const MOST_DRESSED_CHARACTERS = 50_000;

/** Text to be read exactly. JSON is shown indented, with a switch to the text as it is; Copy always gives the latter. */
export function Code({ label, text }: { label: string; text: string }) {
  const [exact, setExact] = useState(false);
  const spans = useMemo(
    () => (text.length <= MOST_DRESSED_CHARACTERS && isJson(text) ? colourJson(indentJson(text)) : null),
    [text],
  );
  return (
    <div className="code">
      <div className="code-head">
        <span>{label}</span>
        {spans && (
          <button type="button" className="text-button" aria-pressed={exact} onClick={() => setExact(!exact)}>
            Raw
          </button>
        )}
        <CopyButton text={text} label={`Copy ${label.toLowerCase()}`} />
      </div>
      <pre tabIndex={0} role="group" aria-label={label}>
        {spans && !exact
          ? spans.map((span, index) => (
              <span key={index} className={`json-${span.kind}`}>
                {span.text}
              </span>
            ))
          : text}
      </pre>
    </div>
  );
}

function isJson(text: string) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export const headerLines = (headers: Record<string, string>) =>
  Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n');
