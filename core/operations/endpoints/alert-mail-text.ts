// The mail that tells a customer that its endpoint was disabled. It may go out later, so it reads the present state.
import type { Branding } from '../../domain/branding';
import type { Endpoint } from '../../domain/endpoint/endpoint';
import { originOf, urlParts } from '../../domain/endpoint/url-masks';
import type { Rules } from '../../domain/policy/policy';
import { formatTime } from '../../domain/time';

export interface Disabling {
  /** The alert's own sentence, which names the cause. */
  message: string;
  at: number;
  /** As it is now. */
  endpoint: Endpoint;
  rules: Rules;
  recentFailure: string | null;
  branding: Branding;
  /** Where the recipients can reach the API, if the operator has said. */
  publicUrl: string | null;
}

const SINCE_THEN = {
  active: 'It has since been resumed, and new events are being sent to it.',
  paused: 'It has since been paused.',
  deleted: 'It has since been deleted, so there is nothing to do.',
};

const optionalLine = (label: string, text: string | null) => (text ? [`${label}: ${text.replace(/\s+/g, ' ')}`] : []);

function stateLines({ endpoint: { status }, rules }: Disabling): string[] {
  if (status === 'active' || status === 'deleted') return [SINCE_THEN[status]];
  const meanwhile =
    rules.while_inactive === 'hold'
      ? 'New events are held for up to 7 days, and go out by themselves when it is resumed.'
      : 'New events are not sent to it. They can be replayed once it is resumed.';
  return status === 'paused' ? [SINCE_THEN.paused, meanwhile] : [meanwhile];
}

function stepLines({ endpoint, branding, publicUrl, recentFailure }: Disabling): string[] {
  if (endpoint.status === 'deleted') return [];
  const path = `${publicUrl ?? ''}/v1/webhook-endpoints/${endpoint.id}`;
  // A customer who has a page for this needs no API calls.
  const by = (call: string) => (branding.portal_url ? '.' : `: ${call}`);
  const resume = endpoint.locked
    ? `Ask ${branding.name ?? 'the sender'} to resume it.`
    : `Resume it${by(`POST ${path}/resume`)}`;
  const steps = [
    `See how its deliveries went${by(`GET ${path}/deliveries`)}`,
    ...(endpoint.status === 'active' ? [] : [...(recentFailure ? ['Fix the receiver.'] : []), resume]),
    `Replay anything that it missed${by(`POST ${path}/recoveries with {"since": "<time>"}`)}`,
  ];
  const link = branding.portal_url ? ['', `Manage your webhooks at ${branding.portal_url}`] : [];
  return ['', ...steps.map((step, at) => `${at + 1}. ${step}`), ...link];
}

export function disablingMail(disabling: Disabling): { subject: string; text: string } {
  const { message, at, endpoint, recentFailure, branding } = disabling;
  const { url, destination } = endpoint.receiver;
  // The rest of a URL may hold a token.
  const { host } = urlParts(url);
  const lines = [
    message,
    '',
    `Endpoint: ${endpoint.id}`,
    destination ? `Destination: ${url}` : `Server: ${originOf(url)}`,
    ...optionalLine('Description', endpoint.settings.description),
    `Account: ${endpoint.tenant_id}`,
    `Disabled at: ${formatTime(at)}`,
    ...optionalLine('A recent failure', recentFailure),
    '',
    ...stateLines(disabling),
    ...stepLines(disabling),
    ...(branding.name ? ['', branding.name] : []),
  ];
  const brand = branding.name ? `${branding.name} ` : '';
  return {
    subject: `Your ${brand}webhook endpoint ${host ? `at ${host}` : endpoint.id} was disabled`,
    text: `${lines.join('\n')}\n`,
  };
}
