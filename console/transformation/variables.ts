// A script's variables as lines of NAME=value. A value that a line cannot hold as it is goes in JSON's quotes.
import { Refusal } from '../api/client';

const needsQuotes = (value: string) => /^["\s]|\s$|[\r\n]/.test(value);

export const variableLines = (variables: Record<string, string>) =>
  Object.entries(variables)
    .map(([name, value]) => `${name}=${needsQuotes(value) ? JSON.stringify(value) : value}`)
    .join('\n');

function unquoted(value: string): string {
  try {
    return value.startsWith('"') ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

export function parseVariables(lines: string): Record<string, string> {
  const variables = new Map<string, string>();
  for (const [at, line] of lines.split('\n').entries()) {
    if (!line.trim()) continue;
    const [, name, value] = /^\s*([^=]*[^=\s])\s*=(.*)$/.exec(line) ?? [];
    const fault = !name ? 'must be NAME=value' : variables.has(name) && `repeats ${name}`;
    if (fault) throw new Refusal(`Line ${at + 1} of the variables ${fault}.`, { field: 'transform_variables' });
    variables.set(name!, unquoted(value!.trim()));
  }
  return Object.fromEntries(variables);
}
