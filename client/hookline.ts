import type { Answer, Input, Row } from './api-shapes';
import { follow, type FollowOptions } from './follow';
import { operationsOn, type PublishOptions } from './operations';
import { createTransport, type HooklineOptions } from './transport';

export type NewEvent = Input<'post', '/v1/events'>;
export type PublishedEvent = Answer<'post', '/v1/events'>;
/** What became of one event of `publishEach`. */
export type PublishOutcome = Answer<'post', '/v1/events/batch'>['data'][number];
export type Endpoint = Answer<'get', '/v1/webhook-endpoints/{id}'>;
export type Delivery = Row<'/v1/deliveries'>;
export type DeliveryDetail = Answer<'get', '/v1/deliveries/{id}'>;
export type Attempt = DeliveryDetail['attempts'][number];
export type Recovery = Answer<'get', '/v1/recoveries/{id}'>;
export type RecoveryCount = Exclude<Answer<'post', '/v1/recoveries'>, Recovery>;

/** Hookline's API. Fields have the names that they have in its JSON. */
export class Hookline {
  readonly events;
  readonly endpoints;
  readonly transformations;
  readonly deliveries;
  readonly recoveries;
  readonly alerts;
  readonly tenants;
  readonly apiKeys;
  readonly policies;
  readonly eventTypes;
  readonly configuration;
  readonly audit;
  readonly branding;
  /** The role, tenant and scopes of this client's key. */
  readonly me;
  readonly stats;

  constructor(options: HooklineOptions) {
    const { repeatable, once, list, text, publish, longPoll } = operationsOn(createTransport(options), options);
    const poll = longPoll('/v1/webhook-endpoints/{id}/poll');
    this.events = {
      /** Resolves once the event is on Hookline's disk. */
      publish: (event: NewEvent, how?: PublishOptions): Promise<PublishedEvent> => publish('/v1/events', event, how),
      /** Up to 1,000 events: all are accepted, or none. */
      publishBatch: async (events: NewEvent[], how?: PublishOptions): Promise<PublishedEvent[]> =>
        (await publish('/v1/events/batch', { events }, how)).data as PublishedEvent[],
      /** Up to 1,000 events: the good ones are accepted, and each of the others gives `{ error }`. */
      publishEach: async (events: NewEvent[], how?: PublishOptions): Promise<PublishOutcome[]> =>
        (await publish('/v1/events/batch', { events, atomic: false }, how)).data,
      list: list('/v1/events'),
      get: repeatable('get', '/v1/events/{id}'),
      /** The event's `data`, as the exact text that was published. */
      content: text('/v1/events/{id}/content'),
      eraseContent: repeatable('delete', '/v1/events/{id}/content'),
    };
    this.endpoints = {
      create: once('post', '/v1/webhook-endpoints'),
      list: list('/v1/webhook-endpoints'),
      get: repeatable('get', '/v1/webhook-endpoints/{id}'),
      update: repeatable('patch', '/v1/webhook-endpoints/{id}'),
      delete: once('delete', '/v1/webhook-endpoints/{id}'),
      pause: repeatable('post', '/v1/webhook-endpoints/{id}/pause'),
      resume: repeatable('post', '/v1/webhook-endpoints/{id}/resume'),
      disable: repeatable('post', '/v1/webhook-endpoints/{id}/disable'),
      secret: repeatable('get', '/v1/webhook-endpoints/{id}/secret'),
      credentials: repeatable('get', '/v1/webhook-endpoints/{id}/credentials'),
      rotateSecret: once('post', '/v1/webhook-endpoints/{id}/secret/rotate'),
      /** One poll of a polling endpoint. The client's key may be the endpoint's poll token. */
      poll,
      /** A polling endpoint's messages, for `for await`. Each is acknowledged when the loop has finished with it. */
      follow: (id: string, how?: FollowOptions) => follow(poll, id, how),
      rotatePollToken: once('post', '/v1/webhook-endpoints/{id}/poll-token/rotate'),
      test: once('post', '/v1/webhook-endpoints/{id}/test'),
      deliveries: list('/v1/webhook-endpoints/{id}/deliveries'),
      /** Takes the endpoint's id and the event's, and gives the new delivery. */
      replay: once('post', '/v1/webhook-endpoints/{id}/deliveries/{eventId}/replay'),
    };
    this.transformations = {
      /** Gives the request that a script makes of an event, or its `error`. Nothing is sent. */
      preview: repeatable('post', '/v1/transformations/preview'),
      readyMade: repeatable('get', '/v1/transformations/ready-made'),
    };
    this.deliveries = {
      list: list('/v1/deliveries'),
      get: repeatable('get', '/v1/deliveries/{id}'),
      cancel: once('post', '/v1/deliveries/{id}/cancel'),
      retry: once('post', '/v1/deliveries/{id}/retry'),
    };
    this.recoveries = {
      /** For all that the key may see, a tenant or an endpoint. With `dry_run`, it gives a `RecoveryCount`. */
      start: once('post', '/v1/recoveries'),
      listAll: list('/v1/recoveries'),
      /** Takes an endpoint's id, as `list` does. */
      create: once('post', '/v1/webhook-endpoints/{id}/recoveries'),
      list: list('/v1/webhook-endpoints/{id}/recoveries'),
      get: repeatable('get', '/v1/recoveries/{id}'),
      cancel: repeatable('delete', '/v1/recoveries/{id}'),
    };
    this.alerts = {
      list: list('/v1/alerts'),
      acknowledge: repeatable('post', '/v1/alerts/{id}/acknowledge'),
    };
    this.tenants = {
      create: once('post', '/v1/tenants'),
      list: list('/v1/tenants'),
      get: repeatable('get', '/v1/tenants/{id}'),
      update: repeatable('patch', '/v1/tenants/{id}'),
      delete: once('delete', '/v1/tenants/{id}'),
      createPortalLink: repeatable('post', '/v1/tenants/{id}/portal-links'),
      revokePortalLinks: repeatable('delete', '/v1/tenants/{id}/portal-links'),
    };
    this.apiKeys = {
      create: once('post', '/v1/api-keys'),
      list: list('/v1/api-keys'),
      update: repeatable('patch', '/v1/api-keys/{id}'),
      revoke: once('delete', '/v1/api-keys/{id}'),
      rotate: once('post', '/v1/api-keys/{id}/rotate'),
      /** For a key that a sign-in through OpenID Connect gave. */
      endSession: once('delete', '/v1/session'),
    };
    this.policies = {
      list: list('/v1/policies'),
      get: repeatable('get', '/v1/policies/{name}'),
      put: repeatable('put', '/v1/policies/{name}'),
      delete: once('delete', '/v1/policies/{name}'),
    };
    this.eventTypes = {
      list: list('/v1/event-types'),
      get: repeatable('get', '/v1/event-types/{name}'),
      put: repeatable('put', '/v1/event-types/{name}'),
      delete: once('delete', '/v1/event-types/{name}'),
    };
    this.configuration = { preview: repeatable('post', '/v1/configuration/preview') };
    this.audit = { list: list('/v1/audit') };
    this.branding = { get: repeatable('get', '/v1/branding'), put: repeatable('put', '/v1/branding') };
    this.me = repeatable('get', '/v1/me');
    this.stats = repeatable('get', '/v1/stats');
  }
}
