import { useEffect, useRef, type FormEvent } from 'react';
import { useLocation } from 'wouter';
import { pathWith } from '../lists/use-filters';
import { Icon } from '../ui/icon';

/** The search box, which the "/" key reaches from anywhere. */
export function SearchBox() {
  const [, navigate] = useLocation();
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => {
    function focusOnSlash(event: KeyboardEvent) {
      if (event.key !== '/' || (event.target as Element).closest('input, textarea, select, dialog')) return;
      event.preventDefault();
      input.current?.focus();
    }
    addEventListener('keydown', focusOnSlash);
    return () => removeEventListener('keydown', focusOnSlash);
  }, []);

  function search(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    // Ids are often copied out of JSON or a log, quotes and all.
    const q = input.current!.value.replace(/^[\s"']+|[\s"',]+$/g, '');
    if (!q) return;
    navigate(pathWith('/search', { q }));
    event.currentTarget.reset();
  }

  return (
    <form role="search" className="search" onSubmit={search}>
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label="Find by id or tag"
        placeholder="Find by id or tag"
        spellCheck={false}
      />
      <kbd aria-hidden>/</kbd>
    </form>
  );
}
