import { refusal } from './errors';

const APP = '/app/:app';

/** The features of Svix that Hookline lacks, each with the paths under which its calls lie. */
export const NOT_OFFERED: Record<string, string[]> = {
  'attempt statistics by period': [`${APP}/endpoint/:endpoint/attempt-stats`],
  'message prechecks': [`${APP}/msg/precheck/active`],
  'expunging many messages at once': [`${APP}/msg/expunge-all-contents`, `${APP}/msg/bulk-expunge`],
  integrations: [`${APP}/integration`],
  'polling endpoints': [`${APP}/poller`, `${APP}/events`],
  'advanced destinations': [`${APP}/destination`, `${APP}/sink`],
  'automatic configuration of endpoints': [`${APP}/autoconfig`, `${APP}/endpoint/:endpoint/auto-config`],
  connectors: ['/connector', '/transformation-template'],
  'exporting and importing environments': ['/environment'],
  'importing event types from OpenAPI': ['/event-type/import/openapi'],
  'generating examples from schemas': ['/event-type/schema/generate-example'],
  'operational webhooks in this form': ['/operational-webhook'],
  'usage statistics': ['/stats'],
  streams: ['/stream', '/auth/stream', '/auth/stream-portal-access', '/auth/stream-logout'],
};

export const notOffered = (feature: string, call: string) =>
  refusal(501, 'not_implemented', `Hookline does not offer ${feature}, so it cannot serve ${call}.`);
