/**
 * `hookline/client`: Hookline's API, typed from its OpenAPI description.
 *
 *     const hookline = new Hookline({ url, apiKey });
 *     await hookline.events.publish({ type: 'invoice.paid', data: { amount: 4200 } });
 *     for await (const delivery of hookline.deliveries.list({ status: 'undelivered' })) { … }
 */
export type { Answer, Input, Row } from './api-shapes';
export type { components, paths } from './api-types';
export type { FollowOptions, PolledMessage } from './follow';
export { Hookline } from './hookline';
export type {
  Attempt,
  Delivery,
  DeliveryDetail,
  Endpoint,
  NewEvent,
  PublishedEvent,
  PublishOutcome,
  Recovery,
  RecoveryCount,
} from './hookline';
export { HooklineError, type ErrorCode } from './hookline-error';
export type { PublishOptions } from './operations';
export type { Page, Pages } from './pages';
export { rawJson, RawJson, stringifyJson } from './raw-json';
export type { CallOptions, HooklineOptions } from './transport';
