export type WorkflowType = 'delivery' | 'endpoint' | 'recovery';

export const workflowIdOf = (type: WorkflowType, id: string) => `${type}-${id}`;
