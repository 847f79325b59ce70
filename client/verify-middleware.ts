import type { IncomingMessage, ServerResponse } from 'node:http';
import { WebhookVerificationError } from './verify-error';
import { createVerifier, type VerifiedWebhook, type VerifyOptions } from './verify-webhook';

declare global {
  namespace Express {
    interface Request {
      /** Set on routes behind `verifyWebhooks`. */
      webhook: VerifiedWebhook;
    }
  }
}

export interface MiddlewareOptions extends VerifyOptions {
  /** 2 MiB unless set, which holds the largest event with its envelope. */
  maxBodyBytes?: number;
}

type WebhookRequest = IncomingMessage & { body?: unknown; rawBody?: unknown; webhook?: VerifiedWebhook };

const ALREADY_PARSED =
  'A body parser such as express.json() has already read this request, and the signature is over the raw bytes: ' +
  'mount the webhook route before the parser, or have the parser keep them as request.rawBody';

/**
 * Express middleware that lets only genuine webhooks through, with `request.webhook` set and the parsed JSON in
 * `request.body`. It responds to any other request itself, with 400 or 413 and the reason, which Hookline's log shows.
 * A mistake in the app's own set-up goes to the app's error handler.
 */
export function verifyWebhooks({ maxBodyBytes = 2 * 1024 * 1024, ...options }: MiddlewareOptions) {
  const verify = createVerifier(options);

  return async (request: IncomingMessage, response: ServerResponse, next: (error?: unknown) => void): Promise<void> => {
    try {
      const webhook = verify(await rawBodyOf(request, maxBodyBytes), request.headers);
      Object.assign(request, { webhook, body: webhook.payload });
    } catch (error) {
      if (!(error instanceof WebhookVerificationError) || error.code === 'body_not_raw') return next(error);
      response.writeHead(error.code === 'body_too_large' ? 413 : 400, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ code: error.code, message: error.message }));
      return;
    }
    next();
  };
}

async function rawBodyOf(request: WebhookRequest, maxBodyBytes: number): Promise<Buffer | string> {
  if (request.readableEnded) {
    const kept = request.rawBody ?? request.body;
    if (Buffer.isBuffer(kept) || typeof kept === 'string') return kept;
    throw new WebhookVerificationError('body_not_raw', ALREADY_PARSED);
  }

  const chunks: Buffer[] = [];
  let length = 0;
  // Read to the end even when it is too long: a sender that is cut off never sees the response.
  for await (const chunk of request as AsyncIterable<Buffer>) {
    length += chunk.length;
    if (length <= maxBodyBytes) chunks.push(chunk);
  }
  if (length > maxBodyBytes)
    throw new WebhookVerificationError('body_too_large', `The body is over ${maxBodyBytes} bytes`);
  return Buffer.concat(chunks);
}
