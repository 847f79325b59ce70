import { setTimeout as sleep } from 'node:timers/promises';
import { DefaultLogger, makeTelemetryFilterString, NativeConnection, Runtime } from '@temporalio/worker';
import type { Logger } from 'pino';
import { hasSearchAttributes, registeringCommands, registerSearchAttributes } from '../workers/search-attributes';
import type { Settings } from './settings/settings';
import { StartupError } from './startup-error';

const RETRY_MS = 500;
const GRPC = { notFound: 5, permissionDenied: 7, unimplemented: 12, unauthenticated: 16 };
const isAmong = (error: unknown, ...codes: number[]) => codes.includes((error as { code: number }).code);

// An error from the first connection has no code, only the words of the SDK's Rust core.
const REFUSED = /does not have (valid authentication credentials|permission)/;
const UNTRUSTED = /InvalidCertificate\((\w+)/;

/** Sends the SDK's log to ours, and keeps it from taking the process's signals. */
function installRuntime(log: Logger): void {
  const logger = new DefaultLogger('WARN', ({ level, message, meta }) => {
    // True of the queue for sends, and meant.
    if (message.startsWith('No workflows registered')) return;
    const fields = { source: 'temporal', workflow_id: meta?.workflowId, cause: meta?.error && String(meta.error) };
    log[level === 'ERROR' ? 'error' : 'warn'](fields, message);
  });
  const filter = makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' });
  Runtime.install({ logger, shutdownSignals: [], telemetryOptions: { logging: { filter, forward: {} } } });
}

async function prepareNamespace(connection: NativeConnection, namespace: string): Promise<void> {
  await connection.workflowService.describeNamespace({ namespace }).catch((error: Error) => {
    if (isAmong(error, GRPC.notFound)) {
      const fix = `\`temporal operator namespace create --namespace ${namespace}\` makes it`;
      throw new StartupError(`Temporal has no namespace "${namespace}": set TEMPORAL_NAMESPACE, or ${fix}.`);
    }
    throw error;
  });
  if (await hasSearchAttributes(connection, namespace)) return;
  await registerSearchAttributes(connection, namespace).catch((error: Error) => {
    if (!isAmong(error, GRPC.permissionDenied, GRPC.unimplemented, GRPC.unauthenticated)) throw error;
    throw new StartupError(
      `Temporal does not let Hookline register its search attributes: run ${registeringCommands(namespace)}.`,
    );
  });
}

/**
 * Connects a worker, and makes the namespace fit for it. A server that does not answer is waited for, as it may be
 * starting too; one that refuses us is a StartupError.
 */
export async function connectWorker(temporal: Settings['temporal'], address: string, log: Logger, signal: AbortSignal) {
  installRuntime(log);
  let connection: NativeConnection | undefined;
  for (let told = ''; ; await sleep(RETRY_MS, null, { signal })) {
    try {
      connection ??= await NativeConnection.connect({
        address,
        tls: temporal.tls,
        apiKey: temporal.apiKey ?? undefined,
      });
      await prepareNamespace(connection, temporal.namespace);
      return connection;
    } catch (error) {
      if (error instanceof StartupError) throw error;
      const { message: cause } = error as Error;
      if (isAmong(error, GRPC.permissionDenied, GRPC.unauthenticated) || REFUSED.test(cause)) {
        throw new StartupError(
          `Temporal at ${address} refuses Hookline: check TEMPORAL_API_KEY and the TEMPORAL_TLS settings.`,
        );
      }
      if (UNTRUSTED.test(cause)) {
        throw new StartupError(
          `The certificate of Temporal at ${address} is not trusted (${UNTRUSTED.exec(cause)![1]}): ` +
            'check TEMPORAL_TLS_SERVER_CA_CERT_PATH and TEMPORAL_TLS_SERVER_NAME.',
        );
      }
      if (cause !== told) log.warn({ address, cause }, 'Waiting for Temporal; check TEMPORAL_ADDRESS if this goes on');
      told = cause;
    }
  }
}
