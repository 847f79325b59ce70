import type { IncomingHttpHeaders } from 'node:http';
import type { Services } from './route';

/** The key is in the fragment, which a browser sends to no server. */
export const portalUrl = ({ publicUrl }: Services['site'], { host }: IncomingHttpHeaders, key: string) =>
  `${publicUrl ?? `http://${host}`}/portal#${key}`;
