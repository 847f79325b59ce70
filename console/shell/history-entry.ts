// Each entry of the browser's history has an id, so that Back finds a page as it was left, while a link opens it anew.
import { useLocationProperty } from 'wouter/use-browser-location';

const currentEntry = (): number => history.state?.entry ?? 0;

export const useHistoryEntry = () => useLocationProperty(currentEntry);

/** The `state` for a navigation, which stays in the same entry when it replaces the address. */
export const entryState = (replaces = false) => ({ entry: replaces ? currentEntry() : Math.random() });

const scrollPositions = new Map<number, number>();

history.scrollRestoration = 'manual';
addEventListener('scroll', () => scrollPositions.set(currentEntry(), scrollY), { passive: true });

/** Scrolls to where this entry was left; a new one starts at the top. */
export const restoreScroll = () => scrollTo(0, scrollPositions.get(currentEntry()) ?? 0);
