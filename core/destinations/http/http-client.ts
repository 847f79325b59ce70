import type { Exchange, LoggedResponse } from '../../domain/delivery/outcome';
import { credentialsOf, scriptedCredentialsOf, spellingsOf, withoutEchoes } from '../../domain/endpoint/echo-mask';
import type { Receiver } from '../../domain/endpoint/receiver';
import { urlVersionOf } from '../../domain/endpoint/url-history';
import { maskUrl } from '../../domain/endpoint/url-masks';
import type { SignedMessage } from '../destination';
import { createAccessTokens, type AccessTokens } from './access-tokens';
import type { AddressGuard } from '../network/address-guard';
import { CallFailure, type FailureClass } from '../network/call-failure';
import { Deadline } from '../network/deadline';
import { LOGGED_BODY_BYTES, loggedResponse } from './logged-response';
import { parseTarget, type Target } from './receiver-url';
import type { RawResponse } from './response-reader';
import { createHeaderWriter, type HeaderWriter } from './request-headers';
import { routeThrough } from '../network/route';
import { tlsIdentityOf, type TlsIdentity } from '../network/tls-identity';
import { createTransport, type Progress } from './transport';

export type HttpResult =
  ({ kind: 'response' } & LoggedResponse) | { kind: 'failure'; errorClass: FailureClass; message: string };

type HttpExchange = Omit<Exchange, 'outcome' | 'response'> & { result: HttpResult };

export interface HttpClient {
  /** Posts the message, on the terms of `Destination.send`. */
  call(receiver: Receiver, message: SignedMessage): Promise<HttpExchange>;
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
  /** What is masked if a response repeats it. */
  credentials: string[];
}

type Trace = Progress & Pick<Exchange, 'requestHeaders'> & Pick<Prepared, 'credentials'>;

export function createHttpClient({ guard, proxyUrl, userAgent }: HttpClientOptions): HttpClient {
  const transport = createTransport({ guard, route: routeThrough(proxyUrl) });
  const preparedReceivers = new WeakMap<Receiver, Prepared>();

  function prepare(receiver: Receiver): Prepared {
    const { url, oauth2, tls } = receiver;
    const target = parseTarget(url);
    const prepared = {
      target,
      maskedUrl: maskUrl(url),
      credentials: credentialsOf(receiver),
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

  function send(prepared: Prepared, message: SignedMessage, deadline: Deadline, trace: Trace): Promise<RawResponse> {
    const { identity, writeHeaders, tokens } = prepared;
    const { body, connectTimeoutMs, scripted } = message;
    const target = scripted?.url ? { ...prepared.target, path: parseTarget(scripted.url).path } : prepared.target;
    const method = scripted?.method;

    function post(accessToken: string | null): Promise<RawResponse> {
      const headers = () => {
        const { sent, logged } = writeHeaders(message, accessToken);
        trace.requestHeaders = logged;
        message.onSent?.(Date.now());
        return sent;
      };
      const request = {
        target,
        method,
        identity,
        headers,
        body,
        keepBytes: LOGGED_BODY_BYTES,
        connectTimeoutMs,
        deadline,
      };
      return transport.post(request, trace);
    }

    /** A cached token may have been revoked, so its 401 earns a second request. A new token's 401 is final. */
    async function postWithToken({ cached, get, discard }: AccessTokens): Promise<RawResponse> {
      for (let known = cached(); ; known = null) {
        const token = known ?? (await get(deadline, connectTimeoutMs));
        trace.credentials = [...trace.credentials, ...spellingsOf(token)];
        const response = await post(token);
        if (response.status !== 401) return response;
        discard(token);
        if (known === null || deadline.expired) return response;
      }
    }

    return tokens ? postWithToken(tokens) : post(null);
  }

  async function call(receiver: Receiver, message: SignedMessage): Promise<HttpExchange> {
    const prepared = preparedReceivers.get(receiver) ?? prepare(receiver);
    const startedAt = Date.now();
    const startTick = performance.now();
    const trace: Trace = { remoteIp: null, sentAt: null, requestHeaders: {}, credentials: prepared.credentials };
    if (message.scripted) trace.credentials = [...trace.credentials, ...scriptedCredentialsOf(message.scripted)];
    const deadline = new Deadline(message.timeoutMs);

    let result: HttpResult;
    try {
      const response = loggedResponse(await send(prepared, message, deadline, trace));
      const { headers, body } = withoutEchoes(response, trace.credentials);
      result = { kind: 'response', status: response.status, headers, body };
    } catch (error) {
      if (!(error instanceof CallFailure)) throw error;
      result = { kind: 'failure', errorClass: error.errorClass, message: error.message };
    } finally {
      deadline.cancel();
    }

    const { remoteIp, sentAt, requestHeaders } = trace;
    const durationMs = Math.round(performance.now() - startTick);
    const urlVersion = urlVersionOf(receiver);
    const url = message.scripted?.url ? maskUrl(message.scripted.url) : prepared.maskedUrl;
    return { result, url, urlVersion, remoteIp, requestHeaders, startedAt, sentAt, durationMs };
  }

  return { call, close: async () => transport.close() };
}
