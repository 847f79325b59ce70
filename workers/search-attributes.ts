import { setTimeout as sleep } from 'node:timers/promises';
import { Client, WorkflowExecutionAlreadyStartedError } from '@temporalio/client';
import type { NativeConnection } from '@temporalio/worker';
import { SEARCH_ATTRIBUTES } from '../workflows/names';

const KEYWORD = 2;

/** A workflow that no worker runs. Temporal lets only one with an id be open, so starting it takes a lock. */
const LOCK = {
  workflowId: 'hookline-register-search-attributes',
  taskQueue: 'hookline-locks',
  /** Frees the lock of a process that has died. */
  workflowExecutionTimeout: '30s',
} as const;
const LOCK_POLL_MS = 250;

/** How an operator registers them where Hookline may not, as on Temporal Cloud. */
export function registeringCommands(namespace: string): string {
  const selfHosted = SEARCH_ATTRIBUTES.map((name) => `--name ${name} --type Keyword`).join(' ');
  const cloud = SEARCH_ATTRIBUTES.map((name) => `--search-attribute ${name}=Keyword`).join(' ');
  return (
    `\`temporal operator search-attribute create --namespace ${namespace} ${selfHosted}\`, ` +
    `or on Temporal Cloud \`tcld namespace search-attributes add --namespace ${namespace} ${cloud}\``
  );
}

/** Whether workflows can be started with them. Any client may ask this, while the operator service may be closed to it. */
export async function hasSearchAttributes(
  { workflowService }: Pick<NativeConnection, 'workflowService'>,
  namespace: string,
): Promise<boolean> {
  const query = SEARCH_ATTRIBUTES.map((name) => `${name} = '-'`).join(' AND ');
  const INVALID_ARGUMENT = 3;
  return workflowService
    .listWorkflowExecutions({ namespace, pageSize: 1, query: `WorkflowId = '-' AND ${query}` })
    .then(
      () => true,
      (error) => (error.code === INVALID_ARGUMENT ? false : Promise.reject(error)),
    );
}

async function missingAttributes({ operatorService }: NativeConnection, namespace: string): Promise<string[]> {
  const { customAttributes } = await operatorService.listSearchAttributes({ namespace });
  return SEARCH_ATTRIBUTES.filter((name) => !(name in customAttributes));
}

/**
 * Registers those that are missing, one process at a time. Given two requests at once, Temporal 1.31.0 and earlier can
 * map a name to two columns, and searches by it then miss workflows (https://github.com/temporalio/temporal/issues/9974).
 */
export async function registerSearchAttributes(connection: NativeConnection, namespace: string): Promise<void> {
  const { workflow } = new Client({ connection, namespace });
  while ((await missingAttributes(connection, namespace)).length > 0) {
    const lock = await workflow.start('lock', LOCK).catch((error) => {
      if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
    });
    if (!lock) {
      await sleep(LOCK_POLL_MS);
      continue;
    }
    try {
      const missing = await missingAttributes(connection, namespace);
      const searchAttributes = Object.fromEntries(missing.map((name) => [name, KEYWORD]));
      if (missing.length > 0) await connection.operatorService.addSearchAttributes({ namespace, searchAttributes });
      return;
    } finally {
      await workflow.getHandle(lock.workflowId, lock.firstExecutionRunId).terminate('The lock is released');
    }
  }
}
