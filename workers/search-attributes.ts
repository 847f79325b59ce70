import type { NativeConnection } from '@temporalio/worker';
import { SEARCH_ATTRIBUTES } from '../workflows/names';

const KEYWORD = 2;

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

export async function registerSearchAttributes(
  { operatorService }: NativeConnection,
  namespace: string,
): Promise<void> {
  const { customAttributes } = await operatorService.listSearchAttributes({ namespace });
  const missing = SEARCH_ATTRIBUTES.filter((name) => !(name in customAttributes));
  if (missing.length === 0) return;
  const searchAttributes = Object.fromEntries(missing.map((name) => [name, KEYWORD]));
  await operatorService.addSearchAttributes({ namespace, searchAttributes });
}
