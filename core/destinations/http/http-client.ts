import type { Exchange } from '../../domain/delivery/outcome';
import type { Message, Receiver } from '../../domain/endpoint/receiver';
import { createAccessTokens, type AccessTokens } from './access-tokens';
import type { AddressGuard } from '../network/address-guard';
import { CallFailure } from '../network/call-failure';
import { Deadline } from '../network/deadline';
import { answerOf, type HttpResult, LOGGED_BODY_BYTES } from './logged-reply';
import { maskUrl, parseTarget, type Target } from './receiver-url';
import type { Reply } from './reply-reader';
import { createHeaderWriter, type HeaderWriter } from './request-headers';
import { directRoute, proxyRoute } from '../network/route';
import { tlsIdentityOf, type TlsIdentity } from '../network/tls-identity';
import { createTransport, type Progress } from './transport';

type HttpExchange = Omit<Exchange, 'outcome' | 'response'> & { answer: HttpResult };

export interface HttpClient {
  /**
   * Signs the message and sends it. A receiver's failure is a returned value. Our own trouble throws: this machine
   * being out of files or memory, or the egress proxy being down or refusing our credentials.
   * Pass the same `Receiver` object for as long as the endpoint is unchanged: its keys and tokens are cached by it.
   */
  call(receiver: Receiver, message: Message): Promise<HttpExchange>;
  /** Closes the kept-alive connections. Calls in flight finish, and then close theirs. */
  close(): Promise<void>;
}

export interface HttpClientOptions {
  guard: AddressGuard;
  proxyUrl: string | null;
  userAgent: string;
}

/** All that can be worked out from a receiver ahead of its calls. */
interface Prepared {
  target: Target;
  maskedUrl: string;
  identity: TlsIdentity;
  writeHeaders: HeaderWriter;
  tokens: AccessTokens | null;
}

type Trace = Progress & Pick<Exchange, 'requestHeaders'>;

export function createHttpClient({ guard, proxyUrl, userAgent }: HttpClientOptions): HttpClient {
  const transport = createTransport({ guard, route: proxyUrl ? proxyRoute(proxyUrl) : directRoute });
  const preparedReceivers = new WeakMap<Receiver, Prepared>();

  function prepare(receiver: Receiver): Prepared {
    const { url, oauth2, tls } = receiver;
    const target = parseTarget(url);
    const prepared = {
      target,
      maskedUrl: maskUrl(url),
      identity: tlsIdentityOf(tls),
      writeHeaders: createHeaderWriter(receiver, { userAgent, basicAuthorization: target.basicAuthorization }),
      // A receiver with a private CA may well use a public identity provider.
      tokens:
        oauth2 &&
        createAccessTokens({ oauth2, transport, userAgent, identity: tlsIdentityOf(tls, { alsoPublicCas: true }) }),
    };
    preparedReceivers.set(receiver, prepared);
    return prepared;
  }

  function send(prepared: Prepared, message: Message, deadline: Deadline, trace: Trace): Promise<Reply> {
    const { target, identity, writeHeaders, tokens } = prepared;
    const { connectTimeoutMs } = message;
    const body = Buffer.from(message.body);

    function post(accessToken: string | null): Promise<Reply> {
      const headers = () => {
        const { sent, logged } = writeHeaders(message, body, accessToken);
        trace.requestHeaders = logged;
        message.onSent?.(Date.now());
        return sent;
      };
      const request = { target, identity, headers, body, keepBytes: LOGGED_BODY_BYTES, connectTimeoutMs, deadline };
      return transport.post(request, trace);
    }

    /** A cached token may have been revoked, so its 401 earns a second request. A new token's 401 is the answer. */
    async function postWithToken({ cached, get, discard }: AccessTokens): Promise<Reply> {
      for (let known = cached(); ; known = null) {
        const token = known ?? (await get(deadline, connectTimeoutMs));
        const reply = await post(token);
        if (reply.status !== 401) return reply;
        discard(token);
        if (known === null || deadline.expired) return reply;
      }
    }

    return tokens ? postWithToken(tokens) : post(null);
  }

  async function call(receiver: Receiver, message: Message): Promise<HttpExchange> {
    const prepared = preparedReceivers.get(receiver) ?? prepare(receiver);
    const startedAt = Date.now();
    const startTick = performance.now();
    const trace: Trace = { remoteIp: null, sentAt: null, requestHeaders: {} };
    const deadline = new Deadline(message.timeoutMs);

    let answer: HttpResult;
    try {
      answer = answerOf(await send(prepared, message, deadline, trace));
    } catch (error) {
      if (!(error instanceof CallFailure)) throw error;
      answer = { kind: 'failure', errorClass: error.errorClass, message: error.message };
    } finally {
      deadline.cancel();
    }

    const { remoteIp, sentAt, requestHeaders } = trace;
    const durationMs = Math.round(performance.now() - startTick);
    return { answer, url: prepared.maskedUrl, remoteIp, requestHeaders, startedAt, sentAt, durationMs };
  }

  return { call, close: async () => transport.close() };
}
