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
