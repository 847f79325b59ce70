// The log of attempts stores each URL masked, with a version number. The URL itself stays in the endpoint's encrypted
// receiver, so it is re-encrypted with a change of key, and gone once the endpoint is deleted.
import type { Receiver } from './receiver';

const MOST_EARLIER_URLS = 10;

/** How many times the receiver's URL has been changed. */
export function urlVersionOf({ earlierUrls }: Receiver): number {
  return (earlierUrls?.at(-1)?.version ?? -1) + 1;
}

/** A new endpoint's receiver starts with an empty URL, which is not kept. */
export function withUrl(receiver: Receiver, url: string): Receiver {
  if (url === receiver.url) return receiver;
  if (receiver.url === '') return { ...receiver, url };
  const earlierUrls = [...(receiver.earlierUrls ?? []), { version: urlVersionOf(receiver), url: receiver.url }];
  return { ...receiver, url, earlierUrls: earlierUrls.slice(-MOST_EARLIER_URLS) };
}

/** Undefined if that version is no longer kept. */
export function urlOfVersion(receiver: Receiver, version: number | undefined): string | undefined {
  if (version === urlVersionOf(receiver)) return receiver.url;
  return receiver.earlierUrls?.find((earlier) => earlier.version === version)?.url;
}
