import { CallFailure } from '../network/call-failure';
import type { BrokerConnection } from './connection';
import type { KafkaConfig } from './kind';
import { library, type Library, withErrorCodes } from './library';

type Sasl = NonNullable<KafkaConfig['sasl']>;

/** The most that Kafka itself allows. A server that asked for more could keep one of our few threads busy for hours. */
const MAX_SCRAM_ITERATIONS = 16_384;

const { defaultCrypto } = library.saslScramSha;
const scramCrypto: typeof defaultCrypto = {
  ...defaultCrypto,
  async hi(algorithm, password, salt, iterations) {
    if (iterations > MAX_SCRAM_ITERATIONS)
      throw new CallFailure('login_failed', `The server asks for more than ${MAX_SCRAM_ITERATIONS} SCRAM iterations`);
    return defaultCrypto.hi(algorithm, password, salt, iterations);
  },
};

async function checkVersions(connection: BrokerConnection, { tls, sasl }: KafkaConfig): Promise<void> {
  const { apiKeys } = await library.apiVersionsV3.api.async(connection, 'hookline', '1').catch(() => {
    const advice = tls ? 'check the port' : 'check the port, and set tls if it needs TLS';
    throw new CallFailure(
      'connect_failed',
      `The server closed the connection, or is not Kafka 2.5 or later: ${advice}`,
    );
  });
  const used = [library.metadataV9, library.produceV8, ...(sasl ? [library.saslAuthenticateV2] : [])];
  for (const { key, version } of used.map(({ api }) => api)) {
    if (apiKeys.some((it) => it.apiKey === key && it.minVersion <= version && version <= it.maxVersion)) continue;
    const request = `version ${version} of the ${library.protocolAPIsById[key]} request`;
    throw new CallFailure('connect_failed', `The broker does not take ${request}, as Kafka 2.5 to 4 does`);
  }
}

/** A broker that wants a login says so only by closing the connection at the first other request. */
async function checkNoLoginIsNeeded(connection: BrokerConnection): Promise<void> {
  await withErrorCodes(library.metadataV9.api.async(connection, [], false, false)).catch(() => {
    throw new CallFailure('login_failed', 'Kafka closed the connection, as it does when it needs a login: give sasl');
  });
}

async function authenticate(
  connection: BrokerConnection,
  sasl: Sasl,
): Promise<Library.saslAuthenticateV2.SaslAuthenticateResponse> {
  const { username, password } = sasl;
  const mechanism = sasl.mechanism ?? 'plain';
  const handshake = library.saslHandshakeV1.api.async(connection, mechanism.toUpperCase());
  const { errorCode, mechanisms } = await withErrorCodes(handshake);
  if (errorCode !== 0) {
    const offered = mechanisms.join(', ').toLowerCase();
    const cause = offered
      ? `does not take the mechanism ${mechanism}, but ${offered}`
      : 'takes no SASL login on this port';
    throw new CallFailure('login_failed', `Kafka ${cause}`);
  }

  const { api } = library.saslAuthenticateV2;
  const algorithm = mechanism === 'scram-sha-256' ? 'SHA-256' : 'SHA-512';
  const exchange =
    mechanism === 'plain'
      ? library.saslPlain.authenticate(api, connection, username, password)
      : library.saslScramSha.authenticate(api, connection, algorithm, username, password, scramCrypto);
  return exchange.catch((error: Error) => {
    const failure = [error, error.cause].find((it) => it instanceof CallFailure);
    throw (
      failure ?? new CallFailure('login_failed', `Kafka refused the user or password, under the mechanism ${mechanism}`)
    );
  });
}

/** Makes the connection ready for use. Gives how long the broker honours the login, in ms, or 0 for no limit. */
export async function logIn(connection: BrokerConnection, config: KafkaConfig): Promise<number> {
  await checkVersions(connection, config);
  if (config.sasl) return Number((await authenticate(connection, config.sasl)).sessionLifetimeMs);
  await checkNoLoginIsNeeded(connection);
  return 0;
}
