import type { ErrorClass } from '../delivery/outcome';

/** What the receiver's owner can do about each way for a call to fail. The other classes have refusals that say so. */
export const ADVICE: Partial<Record<ErrorClass, string>> = {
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
