// Reads what a route takes and gives from the types that are generated from the API's description.
import type { paths } from './api-types';

export type Method = 'get' | 'post' | 'put' | 'patch' | 'delete';

/** The paths that answer to a method. */
export type PathOf<M extends Method> = { [P in keyof paths]: paths[P][M] extends object ? P : never }[keyof paths];

type Json<Message> = Message extends { content: { 'application/json': infer Body } } ? Body : undefined;

type QueryOf<Route> = Route extends { parameters: { query?: infer Query } } ? NonNullable<Query> : never;
type BodyOf<Route> = Route extends { requestBody?: { content: { 'application/json': infer Body } } } ? Body : never;
type Nothing = Partial<Record<string, never>>;
type OrNothing<Given> = [Given] extends [never] ? Nothing : unknown extends Given ? Nothing : Given;

/** The query of a GET or a DELETE; the body of any other. */
export type Input<M extends Method, P extends keyof paths> = OrNothing<
  M extends 'get' | 'delete' ? QueryOf<paths[P][M]> : BodyOf<paths[P][M]>
>;

/** The body of a success. */
export type Answer<M extends Method, P extends keyof paths> = paths[P][M] extends { responses: infer Responses }
  ? Json<Responses[keyof Responses & (200 | 201 | 202 | 204)]>
  : never;

export type Row<P extends keyof paths> = Answer<'get', P> extends { data: (infer Item)[] } ? Item : never;

/** One string for each `{…}` of a path. */
export type Ids<P> = P extends `${string}{${string}}${infer Rest}` ? [id: string, ...Ids<Rest>] : [];
