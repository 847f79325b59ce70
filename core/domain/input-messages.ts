import type { z } from 'zod';

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a JSON object',
  record: 'a JSON object',
};

function describeBound(bound: 'at least' | 'at most', origin: string, limit: number | bigint): string {
  const amount = `${bound} ${limit.toLocaleString('en')}`;
  if (origin !== 'string' && origin !== 'array') return `must be ${amount}`;
  if (bound === 'at least' && limit === 1) return 'must not be empty';
  return `must have ${amount} ${origin === 'string' ? 'characters' : 'items'}`;
}

/** What is wrong with a field, worded to follow its name, where its schema gives no message of its own. */
export const plainMessage: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case 'invalid_type':
      return KINDS[issue.expected] && `must be ${KINDS[issue.expected]}`;
    case 'too_small':
      return issue.inclusive ? describeBound('at least', issue.origin, issue.minimum) : `must be over ${issue.minimum}`;
    case 'too_big':
      return issue.inclusive ? describeBound('at most', issue.origin, issue.maximum) : `must be under ${issue.maximum}`;
    case 'invalid_value':
      return `must be ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.join(', ')}`;
    case 'invalid_union':
      return 'has none of the forms that it may have';
    default:
      return undefined;
  }
};
