// The addresses of pages whose ids are the user's own, and may hold any character.
import { pathWith } from '../lists/use-filters';

const segment = (id: string) => encodeURIComponent(id).replaceAll('%3A', ':');

export const tenantPath = (id: string) => `/tenants/${segment(id)}`;

/** An event's id is unique only within its tenant. */
export const eventPath = (id: string, tenant_id?: string) => pathWith(`/events/${segment(id)}`, { tenant_id });

/** The id that ends the address. The router's own parameters are only partly decoded. */
export const idInAddress = () => decodeURIComponent(location.pathname.replace(/\/$/, '').split('/').at(-1)!);
