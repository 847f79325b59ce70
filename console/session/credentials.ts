import { wasOpenedAt } from './base-path';

const STORAGE_NAME = 'hookline.key';

export const PORTAL_PATH = '/portal';

/** Whether this page was opened by a portal link. It then neither reads nor writes the console's sign-in. */
export const inPortal = wasOpenedAt(PORTAL_PATH);

/**
 * A portal's token stays in the fragment of every address that it visits. That survives a reload with no cookie or
 * storage, which browsers deny to frames, and lets two portals share a page. Browsers send a fragment to no server.
 */
export const portalFragment = inPortal ? location.hash : '';

/** The key that calls are made with; empty when there is none. */
export function currentKey(): string {
  if (inPortal) return portalFragment.slice(1);
  return sessionStorage.getItem(STORAGE_NAME) ?? localStorage.getItem(STORAGE_NAME) ?? '';
}

export function keepKey(key: string, { beyondThisTab }: { beyondThisTab: boolean }) {
  forgetKey();
  (beyondThisTab ? localStorage : sessionStorage).setItem(STORAGE_NAME, key);
}

export const replaceKey = (key: string) => keepKey(key, { beyondThisTab: STORAGE_NAME in localStorage });

export function forgetKey() {
  sessionStorage.removeItem(STORAGE_NAME);
  localStorage.removeItem(STORAGE_NAME);
}

// A site that renews its frame's link may change the fragment alone, which loads nothing by itself.
if (inPortal) addEventListener('hashchange', () => location.reload());

const RETURN_NAME = 'hookline.return-to';

/** Call before leaving for the identity provider. The sign-in then ends on the page where it began. */
export const rememberPage = () => sessionStorage.setItem(RETURN_NAME, location.pathname + location.search);

/** Takes the session, or the reason why there is none, that a sign-in through the provider left in the fragment. */
function finishProviderSignIn(): string | null {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [session, error] = [fragment.get('session'), fragment.get('sign_in_error')];
  if (inPortal || !(session ?? error)) return null;
  const page = sessionStorage.getItem(RETURN_NAME);
  sessionStorage.removeItem(RETURN_NAME);
  history.replaceState(null, '', page ?? location.pathname);
  if (session) keepKey(session, { beyondThisTab: true });
  return error;
}

export const signInError = finishProviderSignIn();
