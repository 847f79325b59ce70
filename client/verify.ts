/**
 * `hookline/verify`: checks that a webhook came from Hookline, unchanged and lately.
 *
 *     const { id, payload } = verify(rawBody, request.headers, { secret });
 *
 *     app.post('/webhooks', verifyWebhooks({ secret }), (request, response) => { … request.webhook.id … });
 */
export { WebhookVerificationError, type VerificationErrorCode } from './verify-error';
export type { Wire, WireDefinition, WireName } from './verify-definition';
export type { WebhookHeaders } from './verify-headers';
export { verifyWebhooks, type MiddlewareOptions } from './verify-middleware';
export { createVerifier, verify, type VerifiedWebhook, type Verifier, type VerifyOptions } from './verify-webhook';
