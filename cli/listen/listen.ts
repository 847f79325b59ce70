import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createVerifier, type Verifier } from '../../client/verify';
import { localUrl } from '../../runtime/local-url';
import { cleaned } from '../../runtime/settings/setting-values';
import { CommandError, EXIT } from '../terminal/command-error';
import { type ApiOptions, connect } from '../connect';
import { createReceiver, type ReceiverOptions } from './listen-receiver';
import { remark } from '../terminal/output';

const USUAL_PORT = 9000;

interface ListenOptions extends ApiOptions, ReceiverOptions {
  port?: number;
  host: string;
  secret?: string;
  endpoint?: string;
  verify: boolean;
  tenant?: string;
  policy?: string;
  eventTypes?: string[];
}

/** Null if it is told to verify nothing; undefined if it is left to register an endpoint of its own. */
async function givenVerifier(options: ListenOptions): Promise<Verifier | null | undefined> {
  if (!options.verify) return null;
  if (options.endpoint) {
    const { endpoints } = connect(options);
    const { public_key } = await endpoints.get(options.endpoint);
    return createVerifier({ secret: public_key ?? (await endpoints.secret(options.endpoint)).secret });
  }
  if (options.secret === undefined) return undefined;
  try {
    return createVerifier({ secret: cleaned(options.secret) ?? '' });
  } catch (error) {
    throw new CommandError(`${(error as Error).message}.`, EXIT.usage);
  }
}

async function open(server: Server, host: string, port: number): Promise<string> {
  await once(server.listen(port, host), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    const fault = code === 'EADDRINUSE' ? 'is in use' : `cannot be opened on ${host} (${code})`;
    throw new CommandError(`Port ${port} ${fault}: choose another with --port.`);
  });
  return localUrl(host, (server.address() as AddressInfo).port);
}

/** The handlers stay, so that a signal which comes twice does not cut the clearing-up short. */
function untilStopped(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
    process.stdout.removeAllListeners('error').on('error', resolve);
  });
}

async function listenAsEndpoint(server: Server, options: ListenOptions): Promise<void> {
  const { endpoints } = connect(options);
  const url = await open(server, options.host, options.port ?? 0);
  const stopped = untilStopped();
  const { tenant, policy, eventTypes } = options;
  const fields = { url, tenant_id: tenant, policy, event_types: eventTypes, description: 'hookline listen' };
  const { id, tenant_id, secret } = await endpoints.create(fields);
  server.on('request', createReceiver(createVerifier({ secret }), options));
  remark(`Listening on ${url} as the endpoint ${id} of the tenant ${tenant_id}. Ctrl-C stops, and deletes it.`);
  await stopped;
  await endpoints.delete(id).catch((error: Error & { code?: string }) => {
    if (error.code !== 'not_found') throw new CommandError(`${id} was not deleted. ${error.message}`);
  });
}

export async function listen(options: ListenOptions): Promise<void> {
  const verify = await givenVerifier(options);
  const server = createServer();
  if (verify === undefined) await listenAsEndpoint(server, options);
  else {
    server.on('request', createReceiver(verify, options));
    const stopped = untilStopped();
    remark(`Listening on ${await open(server, options.host, options.port ?? USUAL_PORT)}. Ctrl-C stops.`);
    await stopped;
  }
  // Answers that are being delayed would keep the process alive.
  process.exit();
}
