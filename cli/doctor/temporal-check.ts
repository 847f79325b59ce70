import { hasSearchAttributes, registeringCommands } from '../../workers/search-attributes';
import type { Settings } from '../../runtime/settings/settings';
import { describeProgram } from '../../runtime/embedded-temporal/temporal-process';
import { findTemporalProgram } from '../../runtime/embedded-temporal/temporal-program';
import { type Finding, ok, problem, warning } from './finding';

const ANSWER_WITHIN_MS = 10_000;
const GRPC = { notFound: 5, permissionDenied: 7, unauthenticated: 16 };

async function checkEmbedded(configuredPath: string | null): Promise<Finding> {
  const search = findTemporalProgram({ configuredPath, report() {}, sources: [] });
  const program = await (configuredPath ? search : search.catch(() => null));
  if (program)
    return ok(`The embedded server is ${program}, version ${(await describeProgram(program)).serverVersion}.`);
  const fix = 'If this machine cannot reach the internet, install it and name it in TEMPORAL_CLI_PATH.';
  return warning('The temporal program is not here yet: the first start fetches it.', fix);
}

async function checkCluster(address: string, { namespace, apiKey, tls }: Settings['temporal']): Promise<Finding> {
  const { Connection } = require('@temporalio/client') as typeof import('@temporalio/client');
  // With no interceptors there are no retries, so the first failure is the one reported.
  const connection = Connection.lazy({ address, tls, apiKey: apiKey ?? undefined, interceptors: [] });
  try {
    const isPrepared = await connection.withDeadline(Date.now() + ANSWER_WITHIN_MS, async () => {
      await connection.workflowService.describeNamespace({ namespace });
      return hasSearchAttributes(connection, namespace);
    });
    if (isPrepared) return ok(`${address} answers, and has the namespace ${namespace} with its search attributes.`);
    const fix = `A worker registers them where it may. Otherwise run ${registeringCommands(namespace)}.`;
    return warning(`The namespace ${namespace} lacks Hookline's search attributes.`, fix);
  } catch (error) {
    const { code, details, message } = error as { code?: number; details?: string; message: string };
    if (code === GRPC.notFound) {
      const fix = `Check TEMPORAL_NAMESPACE, or run: temporal operator namespace create --namespace ${namespace}`;
      return problem(`${address} has no namespace ${namespace}.`, fix);
    }
    if (code === GRPC.permissionDenied || code === GRPC.unauthenticated) {
      return problem(`${address} refuses Hookline: ${details}`, 'Check TEMPORAL_API_KEY and TEMPORAL_NAMESPACE.');
    }
    const fix = 'Check TEMPORAL_ADDRESS and the TEMPORAL_TLS settings, and that the cluster is running.';
    return problem(`${address} does not answer: ${details ?? message}`, fix);
  } finally {
    await connection.close();
  }
}

export function checkTemporal({ temporal }: Settings): Promise<Finding> {
  return temporal.address === null ? checkEmbedded(temporal.cliPath) : checkCluster(temporal.address, temporal);
}
