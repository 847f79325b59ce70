import { useEffect, useRef, type FormEvent } from 'react';
import { useLocation } from 'wouter';
import { answerOf, api, byId } from '../api/client';
import { useCaller } from '../session/caller';
import { Icon } from '../ui/icon';
import { showToast } from '../ui/toast';
import { pathWith } from '../ui/use-filters';

/** Goes to whatever has the id that is typed. The "/" key reaches it from anywhere. */
export function Search() {
  const [, navigate] = useLocation();
  const { isAdmin } = useCaller();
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

  async function search(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    // Ids are often copied out of JSON or a log, quotes and all.
    const text = input.current!.value.replace(/^[\s"']+|[\s"',]+$/g, '');
    if (!text) return;
    try {
      navigate(await pathOf(text, isAdmin));
      form.reset();
    } catch (error) {
      showToast((error as Error).message, 'danger');
    }
  }

  return (
    <form role="search" className="search" onSubmit={search}>
      <Icon name="search" />
      <input ref={input} type="search" aria-label="Find by id" placeholder="Find by id" spellCheck={false} />
      <kbd aria-hidden>/</kbd>
    </form>
  );
}

/** Events and tenants may have ids of any shape, so they are asked for. What is no id is sought among the endpoints. */
async function pathOf(text: string, isAdmin: boolean): Promise<string> {
  if (!/^[\w:-]+$/.test(text)) return pathWith('/endpoints', { q: text });

  const { response } = await api.GET('/v1/events/{id}', byId(text));
  if (response.ok) return `/events/${text}`;

  const id = text.replace(/^(delivery|endpoint|recovery)-(?=(dlv|ep|rec)_)/, '');
  if (id.startsWith('dlv_')) return `/deliveries/${id}`;
  if (id.startsWith('ep_')) return `/endpoints/${id}`;
  if (id.startsWith('rec_'))
    return `/endpoints/${(await answerOf(api.GET('/v1/recoveries/{id}', byId(id)))).endpoint_id}`;
  if (id.startsWith('alr_')) return '/alerts?status=all';
  if (isAdmin && id.startsWith('key_')) return '/keys';
  if (isAdmin && (await api.GET('/v1/tenants/{id}', byId(id))).response.ok) return `/tenants/${id}`;

  // Any refusal but 404 means that several tenants have an event of this id: their deliveries tell them apart.
  if (response.status !== 404 || id.startsWith('evt_')) return pathWith('/deliveries', { event_id: id });
  return pathWith('/endpoints', { q: text });
}
