import type { components, paths } from '../../client/api-types';

type Schemas = components['schemas'];

export type Alert = Schemas['Alert'];
export type ApiKey = Schemas['ApiKey'];
export type Attempt = Schemas['Attempt'];
export type AuditEntry = Schemas['AuditEntry'];
export type Branding = Schemas['Branding'];
export type Caller = Schemas['Caller'];
export type Delivery = Schemas['Delivery'];
export type DeliveryDetail = Schemas['DeliveryDetail'];
export type Endpoint = Schemas['Endpoint'];
export type Event = Schemas['Event'];
export type EventType = Schemas['EventType'];
export type Policy = Schemas['Policy'];
export type Problem = Schemas['Problem'];
export type Recovery = Schemas['Recovery'];
export type Stats = Schemas['Stats'];
export type Tenant = Schemas['Tenant'];

/** One page of a list. */
export interface Page<Row> {
  data: Row[];
  next_cursor: string | null;
}

/** The query parameters that a GET of this path takes. */
export type QueryOf<Path extends keyof paths> = paths[Path] extends { get: { parameters: { query?: infer Query } } }
  ? NonNullable<Query>
  : never;

/** The JSON body that a call takes. */
export type BodyOf<Path extends keyof paths, Method extends 'post' | 'put' | 'patch'> = paths[Path][Method] extends {
  requestBody?: { content: { 'application/json': infer Body } };
}
  ? Body
  : never;
