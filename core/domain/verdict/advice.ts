import type { ErrorClass } from '../delivery/outcome';
import type { Receiver } from '../endpoint/receiver';

/** What the receiver's owner can do about each way for a call to fail. The other classes have refusals that say so. */
const ADVICE: Partial<Record<ErrorClass, string>> = {
  http_4xx: 'The receiver refused the request. Check its path, its credentials, and the secret that it verifies with.',
  http_5xx: 'The receiver failed while handling the request. Its response or its own logs should say why.',
  redirect_blocked: "Redirects are never followed. Change the endpoint's URL to the final address.",
  rate_limited: 'A rate limit on the endpoint keeps deliveries within what the receiver takes.',
  gone: 'The receiver says that this URL is gone for good. Give the endpoint a new URL, or delete it.',
  timeout: 'The receiver may have handled it all the same. It should respond first, and do its work afterwards.',
  connect_failed: 'Check that the receiver is running, and that no firewall blocks its port.',
  tls: "Check the receiver's certificate: its dates, its names and its chain. A private CA goes on the endpoint.",
  dns: "Check the spelling of the URL's host, and its DNS records.",
  transport: 'Check the receiver, and any proxy in front of it.',
  login_failed: "The receiver was not called. Check the endpoint's token URL, client id, secret and scope.",
  ssrf_rejected: 'Give the endpoint a URL that leads to a public address.',
};

/** The same for an endpoint with a destination. */
const BROKER_ADVICE: Partial<Record<ErrorClass, string>> = {
  timeout: 'The broker may have taken the message all the same. Check its load, its disk and its memory.',
  connect_failed: 'Check that the broker is running, and that no firewall blocks its port.',
  tls: "Check the broker's certificate: its dates, its names and its chain. A private CA goes on the endpoint.",
  dns: "Check the spelling of the broker's host, and its DNS records.",
  transport: 'The broker may have taken the message all the same. Check whether it restarted.',
  login_failed: "Check the destination's credentials, and that they may publish there.",
  unroutable: 'Check that the queue, exchange or topic exists, and that a queue is bound to receive the message.',
  message_too_large: "Raise the broker's limit on the size of a message, or send smaller events.",
  message_refused: "Check the destination's settings against the broker's.",
  broker_unavailable: 'The broker is down, overloaded or out of space. Its own logs should say why.',
  ssrf_rejected: 'Give the endpoint a destination whose servers all have public addresses.',
};

const PULL_ADVICE: Partial<Record<ErrorClass, string>> = {
  unacknowledged:
    'The consumer may have crashed or be slow. It can fetch fewer at a time, or poll with a longer ack_within.',
  not_fetched: "Check that a consumer is running, and that it has the endpoint's current poll token.",
};

const SCRIPT_ADVICE = "Mend the endpoint's script, then replay this event or recover all that were missed.";

/** It fits the endpoint as it is now, so it is null for a class that only the endpoint's earlier kind could have. */
export const adviceFor = (errorClass: ErrorClass, { destination, pull }: Receiver) =>
  errorClass === 'transform'
    ? SCRIPT_ADVICE
    : ((pull ? PULL_ADVICE : destination ? BROKER_ADVICE : ADVICE)[errorClass] ?? null);
