// The AWS SDK writes, signs and reads each request, and Hookline's own HTTP transport carries it.
import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { parseTarget } from '../http/receiver-url';
import { createTransport, type Transport } from '../http/transport';
import type { Network, SendAttempt, Sender } from '../kind';
import { failureOf } from './failures';
import type { SqsConfig } from './kind';
import { sendMessageInput } from './message';

const MAX_RESPONSE_BYTES = 64 * 1024;
/** The transport sets these two itself, to the values that the SDK has signed. */
const TRANSPORT_HEADERS = new Set(['host', 'content-length']);

/** The SDK hands the options of `send` on to the request handler. */
interface SendOptions {
  requestTimeout?: undefined;
  attempt: SendAttempt;
  /** Set once a response has come. */
  response: { status?: number };
}

/** From `sqs.<region>.…`, or the older `<region>.queue.…`. */
const regionIn = (host: string) =>
  /(?:^|\.)sqs(?:-fips)?\.([a-z-]+-\d+)\.|^([a-z-]+-\d+)\.queue\./.exec(host)?.slice(1).find(Boolean);

/** Every setting that the SDK would look for in the host's environment, files or metadata service is given here. */
function createClient(transport: Transport, config: SqsConfig): SQSClient {
  const queue = parseTarget(config.queue_url);

  async function handle(
    request: { path: string; headers: object; body: Uint8Array },
    { attempt, response }: SendOptions,
  ) {
    const { identity, connectTimeoutMs, deadline } = attempt;
    const sent = Object.entries(request.headers).filter(([name]) => !TRANSPORT_HEADERS.has(name.toLowerCase()));
    const post = {
      target: { ...queue, path: request.path },
      headers: () => sent.flat(),
      body: Buffer.concat([request.body]),
    };
    const progress = { remoteIp: null, sentAt: null };
    const { status, headers, body } = await transport
      .post({ ...post, identity, connectTimeoutMs, deadline, keepBytes: MAX_RESPONSE_BYTES }, progress)
      .finally(() => (attempt.remoteIp = progress.remoteIp));
    response.status = status;
    return { response: { statusCode: status, headers, body } };
  }

  const client = new SQSClient({
    endpoint: queue.origin,
    region: config.region ?? regionIn(queue.host) ?? 'us-east-1',
    credentials: { accessKeyId: config.access_key_id, secretAccessKey: config.secret_access_key },
    requestHandler: { handle },
    maxAttempts: 1,
    retryMode: 'standard',
    defaultsMode: 'standard',
    authSchemePreference: [],
    useDualstackEndpoint: false,
    useFipsEndpoint: false,
    disableClockSkewCorrection: false,
    useQueueUrlAsEndpoint: false,
    userAgentAppId: 'hookline',
    defaultUserAgentProvider: async () => [],
  });
  // It would forward a trace id from the host's environment.
  client.middlewareStack.remove('recursionDetectionMiddleware');
  return client;
}

export function createSqsSender(network: Network): Sender<SqsConfig> {
  const transport = createTransport(network);
  const clients = new WeakMap<SqsConfig, SQSClient>();
  return {
    async send(config, message, attempt) {
      if (!clients.has(config)) clients.set(config, createClient(transport, config));
      const options: SendOptions = { attempt, response: {} };
      try {
        await clients.get(config)!.send(new SendMessageCommand(sendMessageInput(config.queue_url, message)), options);
      } catch (error) {
        const { status } = options.response;
        throw status === undefined ? error : failureOf(error as Error, status);
      }
    },
    close: async () => transport.close(),
  };
}
