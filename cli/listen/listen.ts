import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createVerifier, type VerifyOptions, type Wire } from '../../client/verify';
import { WIRE_NAMES } from '../../client/verify-definition';
import { localUrl } from '../../runtime/local-url';
import { cleaned } from '../../runtime/settings/setting-values';
import { CommandError, EXIT } from '../terminal/command-error';
import { type ApiOptions, connect } from '../connect';
import { createReceiver, type ReceiverOptions, type Signing } from './listen-receiver';
import { remark } from '../terminal/output';

const USUAL_PORT = 9000;

interface ListenOptions extends ApiOptions, ReceiverOptions {
  port?: number;
  host: string;
  secret?: string;
  wire?: string;
  endpoint?: string;
  verify: boolean;
  tenant?: string;
  policy?: string;
  eventTypes?: string[];
}

function signingWith(options: VerifyOptions): Signing {
  try {
    return { wire: options.wire, verify: createVerifier(options) };
  } catch (error) {
    throw new CommandError(`${(error as Error).message}.`, EXIT.usage);
  }
}

/** `--wire` is a name, or a definition or list in JSON. */
function parseWire(text: string): Wire {
  if (!/^\s*[[{]/.test(text)) return text.trim() as Wire;
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new CommandError(`--wire is not valid JSON: ${(error as Error).message}.`, EXIT.usage);
  }
}

/** Undefined if the options leave it to register an endpoint of its own. */
async function givenSigning(options: ListenOptions): Promise<Signing | undefined> {
  if (options.wire !== undefined && options.secret === undefined) {
    throw new CommandError("--wire goes with --secret. An endpoint's wire comes from its policy.", EXIT.usage);
  }
  if (!options.verify) return { wire: undefined, verify: null };
  if (options.endpoint) {
    const { endpoints } = connect(options);
    const { public_key, wire, address: url } = await endpoints.get(options.endpoint);
    return signingWith({ secret: public_key ?? (await endpoints.secret(options.endpoint)).secret, wire, url });
  }
  if (options.secret === undefined) return undefined;
  const wire = options.wire === undefined ? WIRE_NAMES : parseWire(options.wire);
  return signingWith({ secret: cleaned(options.secret) ?? '', wire });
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
  const { id, tenant_id, secret, wire, address: storedUrl } = await endpoints.create(fields);
  try {
    server.on('request', createReceiver(signingWith({ secret, wire, url: storedUrl }), options));
    remark(`Listening on ${url} as the endpoint ${id} of the tenant ${tenant_id}. Ctrl-C stops, and deletes it.`);
    await stopped;
  } finally {
    server.close();
    await endpoints.delete(id).catch((error: Error & { code?: string }) => {
      if (error.code !== 'not_found') throw new CommandError(`${id} was not deleted. ${error.message}`);
    });
  }
}

export async function listen(options: ListenOptions): Promise<void> {
  const signing = await givenSigning(options);
  const server = createServer();
  if (signing === undefined) await listenAsEndpoint(server, options);
  else {
    server.on('request', createReceiver(signing, options));
    const stopped = untilStopped();
    remark(`Listening on ${await open(server, options.host, options.port ?? USUAL_PORT)}. Ctrl-C stops.`);
    await stopped;
  }
  // Responses that are being delayed would keep the process alive.
  process.exit();
}
