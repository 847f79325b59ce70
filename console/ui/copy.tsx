import { useState } from 'react';
import { Icon } from './icon';

/** Copies `text`. Without `showLabel` it is an icon, which only a screen reader names. */
export function CopyButton({ text, label, showLabel }: { text: string; label: string; showLabel?: boolean }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    await writeClipboard(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <button type="button" className={showLabel ? 'button small' : 'icon-button'} title={label} onClick={copy}>
      <Icon name={copied ? 'check' : 'copy'} />
      <span className={showLabel ? undefined : 'unseen'} aria-live="polite">
        {copied ? 'Copied' : label}
      </span>
    </button>
  );
}

/** A literal value with its copy button. An id is clipped to one line; whatever has another `name` is shown whole. */
export function Copyable({ text, name = 'id' }: { text: string; name?: string }) {
  return (
    <span className="copyable">
      <code className={name === 'id' ? 'clip' : undefined} title={text}>
        {text}
      </code>
      <CopyButton text={text} label={`Copy ${name}`} />
    </span>
  );
}

async function writeClipboard(text: string) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers keep that API from pages on plain http and from frames: two places where this page is at home.
    const fill = (event: ClipboardEvent) => {
      event.clipboardData?.setData('text/plain', text);
      event.preventDefault();
    };
    addEventListener('copy', fill);
    document.execCommand('copy');
    removeEventListener('copy', fill);
  }
}
